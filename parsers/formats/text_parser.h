#pragma once

#include "models/domain/document.h"
#include "parsers/io/clean_text.h"

namespace oddnode {

/// Finds every known format in the lines and adds what they hold to the document, whose source and role are set.
/// Lines in no known format become "text" sections. `format` is the admin's choice, or empty to go by content.
void parseText(TextLines lines, Document& document, std::string_view format = {});

/// The same, for lines whose stack traces have already been read.
void parseFormats(TextLines lines, Document& document);

/// What the admin can choose from.
QStringList formatNames();

} // namespace oddnode
