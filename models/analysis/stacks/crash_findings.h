#pragma once

#include "models/analysis/fact_table.h"
#include "models/domain/finding.h"

namespace oddnode {

/// One finding for each distinct crash, however many nodes, runs and kinds of evidence show it.
std::vector<Finding> crashFindings(const FactTable& facts);

} // namespace oddnode
