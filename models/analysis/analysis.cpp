#include "models/analysis/analysis.h"
#include "models/analysis/knowledge.h"
#include "models/analysis/stacks/crash_findings.h"
namespace oddnode {
AnalysisPtr analyse(const IncidentPtr& incident, const Marks&, const Knowledge& knowledge, Progress&) {
    auto analysis = std::make_shared<Analysis>();
    analysis->incident = incident;
    analysis->facts = std::make_shared<FactTable>(incident, knowledge.relevance);
    analysis->cohorts = {{"all", incident->ids()}};
    for (const NodeId id : incident->ids()) {
        analysis->ranking.push_back({id});
        analysis->reference = id;
    }
    analysis->findings = crashFindings(*analysis->facts);
    std::ranges::move(knowledge.rules.match(*analysis->facts), std::back_inserter(analysis->findings));
    analysis->problems = incident->problems;
    return analysis;
}
} // namespace oddnode
