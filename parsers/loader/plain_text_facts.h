#pragma once

#include "models/domain/document.h"
#include "parsers/io/clean_text.h"
#include "parsers/loader/layout.h"

namespace oddnode {

/// Lets a short file in no known format take part in the comparison, as the set of its lines. For a host's share of a
/// command's output, also records whether there was any.
void addPlainTextFacts(const Placement& file, TextLines lines, Document& document);

} // namespace oddnode
