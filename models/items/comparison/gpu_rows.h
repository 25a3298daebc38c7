#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/gpu_alignment.h"
#include "models/items/comparison/comparison_row.h"

namespace oddnode {

/// A column of names and one for each of one or two nodes: the driver, then each GPU over its attributes and processes.
ComparisonRows gpuRows(const Analysis& analysis, const std::vector<std::vector<AlignedGpu>>& fleet,
                       const std::vector<NodeId>& nodes);

} // namespace oddnode
