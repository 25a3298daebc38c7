#include "app/investigation.h"

#include "app/cores/core_service.h"
#include "models/analysis/knowledge.h"

namespace oddnode {

IncidentPtr loadEvidence(const Case& wanted, const Knowledge& knowledge, Progress& progress,
                         const std::function<void(IncidentPtr)>& preview) {
    const std::unique_ptr<CoreReader> cores = makeCoreReader(wanted.inputs);
    return loadIncident(wanted, {knowledge.rules.watchlist(), cores.get(), preview}, progress);
}

} // namespace oddnode
