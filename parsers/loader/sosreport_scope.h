#pragma once

#include <QString>

namespace oddnode {

/// Whether a sosreport's file takes part in the comparison. The others can still be viewed, searched and diffed.
bool isWorthParsing(const QString& role);

} // namespace oddnode
