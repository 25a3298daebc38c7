#pragma once

#include "parsers/io/clean_text.h"

namespace oddnode::traces {

/// For each line, whether it is the rest of the line above, which a terminal or `fold` cut at a fixed column.
/// Lines that were wrapped between words need no joining, as patterns take a line end for a space.
using Folds = std::vector<bool>;

/// The ways in which the text may have been folded, the likeliest first. One of them is "not at all".
/// The rows of a table are all one length too, so only reading the text each way can tell.
std::vector<Folds> guessFolds(TextLines lines);

} // namespace oddnode::traces
