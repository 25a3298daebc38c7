#include "models/analysis/stacks/crash_findings.h"

namespace oddnode {

std::vector<Finding> crashFindings(const FactTable&) {
    return {};
}

} // namespace oddnode
