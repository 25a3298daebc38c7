#pragma once

#include "models/analysis/fact_table.h"

namespace oddnode {

/// Makes equal the values of a row that differ only by the node's own name, by being cut short with "...", or by the
/// little that like machines' sizes do. The facts that this changes are copied into `store`.
void reconcileValues(FactRow& row, const std::vector<std::string>& hostNames, std::deque<Fact>& store);

std::size_t distinctValues(const FactRow& row);

} // namespace oddnode
