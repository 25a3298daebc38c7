#pragma once

#include "parsers/io/clean_text.h"

#include <functional>

namespace oddnode::traces {

/// For each line, whether it is the rest of the line above, which a terminal or `fold` cut at a fixed column.
/// Lines that were wrapped between words need no joining, as patterns take a line end for a space.
std::vector<bool> findFoldedLines(TextLines lines, const std::function<bool(std::string_view)>& hasLogPrefix);

} // namespace oddnode::traces
