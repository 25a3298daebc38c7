#pragma once

#include "models/analysis/analysis.h"

namespace oddnode {

/// Prints the first `most` findings, each with its advice and where its evidence is.
void printFindings(const Analysis& analysis, std::size_t most);

} // namespace oddnode
