#include "models/analysis/stacks/straggler_findings.h"

namespace oddnode {

std::vector<Finding> stragglerFindings(const Incident&) {
    return {};
}

} // namespace oddnode
