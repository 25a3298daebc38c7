#pragma once

#include "widgets/files/syntax.h"

namespace oddnode {

/// Implemented once on the KF6 library and once on its command-line tool; the build takes one of them.
/// No line holds a line break or a control code. The result may have fewer entries than there are lines.
std::vector<LineFormats> runSyntaxEngine(const QStringList& lines, const QString& definition, const QString& theme);

} // namespace oddnode
