#pragma once

#include "models/analysis/analysis.h"
#include "models/report/report.h"

namespace oddnode {

enum class LogCount : std::uint8_t { Errors, Messages };

bool hasDatedLog(const Incident& incident);

/// The timeline's counts as running totals, for the odd nodes, those that went wrong first, and a few peers.
report::Chart logChart(const Analysis& analysis, const Marks& marks, const std::set<NodeId>& odd, LogCount counted);

} // namespace oddnode
