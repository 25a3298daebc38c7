#pragma once

#include "models/domain/document.h"
#include "parsers/io/clean_text.h"

namespace oddnode {

/// Adds the stacks of every dialect, and a section for each run of their lines. The lines may carry a log's prefixes.
/// Returns at once for text that holds no trace.
void parseTraces(TextLines lines, Document& document);

/// RE2 patterns, one of which matches a line at or near the top of every trace. A log is only parsed around these.
std::vector<std::string> traceTriggers();

} // namespace oddnode
