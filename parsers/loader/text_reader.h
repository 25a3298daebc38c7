#pragma once

#include "parsers/loader/layout.h"
#include "parsers/loader/watchlist.h"

namespace oddnode {

/// Fills in the document of a text file, as a log or through the format parsers. `format` is the admin's choice.
void readText(const Placement& file, const QString& format, const Watchlist& watchlist, Document& document,
              Progress& progress);

} // namespace oddnode
