#pragma once

#include <QStringList>

/// Any text as GitHub's Markdown that shows exactly that text.
namespace oddnode::report {

/// Within a line or a table's cell.
QString markdownText(const QString& text);
/// For the result of that, where it starts a line.
QString guardLineStart(const QString& markdown);
QString markdownCode(const QString& text, bool inTable);
/// `text` ends with a newline.
QString markdownCodeBlock(const QString& text);
/// The cells are already Markdown.
QString markdownRow(const QStringList& cells);
QString markdownRule(qsizetype columns);

} // namespace oddnode::report
