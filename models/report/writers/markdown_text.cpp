#include "models/report/writers/markdown_text.h"

#include <QRegularExpression>

namespace oddnode::report {
namespace {

QString fenceFor(const QString& text, qsizetype shortest) {
    qsizetype run = 0;
    for (const QChar each : text) {
        run = each == '`' ? run + 1 : 0;
        shortest = std::max(shortest, run + 1);
    }
    return QString(shortest, '`');
}

} // namespace

QString markdownText(const QString& text) {
    // An underscore within a word means nothing to Markdown, and names are easier to read without the backslash.
    static const QRegularExpression special(R"(([\\`*\[\]|~$#]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])))");
    return QString(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(special, R"(\\1)");
}

QString guardLineStart(const QString& markdown) {
    static const QRegularExpression marker(R"(^(?:(?=[-+=])|\d+(?=[.)](?: |$))))");
    QString line = markdown.trimmed();
    const QRegularExpressionMatch match = marker.match(line);
    return match.hasMatch() ? line.insert(match.capturedEnd(), '\\') : line;
}

QString markdownCode(const QString& text, bool inTable) {
    // Dialects disagree on a pipe in a cell's code.
    if (text.trimmed().isEmpty() || (inTable && text.contains('|'))) {
        return markdownText(text);
    }
    const QString fence = fenceFor(text, 1);
    const QString padding = fence.size() > 1 ? " " : "";
    return fence + padding + text + padding + fence;
}

QString markdownCodeBlock(const QString& text) {
    const QString fence = fenceFor(text, 3);
    return fence + "text\n" + text + fence;
}

QString markdownRow(const QStringList& cells) {
    return "| " + cells.join(" | ") + " |\n";
}

QString markdownRule(qsizetype columns) {
    return markdownRow(QStringList(columns, "---"));
}

} // namespace oddnode::report
