#pragma once

#include <QStringList>
#include <QTextLayout>

#include <vector>

namespace oddnode {

/// The colours of one line, as QTextLayout::setFormats takes them.
using LineFormats = QList<QTextLayout::FormatRange>;

/// Colours lines with one of KSyntaxHighlighting's definitions, such as "GDB Backtrace" or "C++": through the library
/// where it was linked, and otherwise through kate-syntax-highlighter. This blocks, so call it in a BackgroundTask.
/// The result has an entry for each line, which is empty where there is no highlighter or no such definition.
std::vector<LineFormats> highlightLines(const QStringList& lines, const QString& definition, bool darkPalette);

/// The definition for a file of this name, such as a program's source. Empty when none suits.
QString syntaxForFileName(const QString& name);

/// The definition for text in one of oddnode's formats. Empty when none suits.
QString syntaxForFormat(const QString& format);

} // namespace oddnode
