#pragma once

#include "parsers/io/clean_text.h"

#include <string>

namespace oddnode {

/// Text without terminal escapes and invisible characters, and with every kind of space made a plain one.
std::string withoutControls(std::string_view text);

/// Moves the labels of srun --label and mpiexec -prepend-rank into `rank`. A numbered list keeps its numbers.
void removeRankLabels(std::vector<TextLine>& lines);

} // namespace oddnode
