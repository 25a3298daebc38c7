#pragma once

#include <array>

namespace oddnode {

constexpr const char* caseFormatName = "oddnode-case";

/// In the order of Anchor::Kind.
constexpr std::array anchorKindNames = {"finding", "node", "cell", "process", "frame", "variable", "lines", "chart"};

} // namespace oddnode
