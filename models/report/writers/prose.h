#pragma once

#include <QString>

/// The admin's Markdown, made safe: HTML in it stays text, an image becomes its description, and only links to the web
/// or to mail remain. Its headings rank below the report's own.
namespace oddnode::report {

QString proseAsHtml(const QString& markdown);
/// Written anew from what it means, so that nothing is left open to swallow the rest of the report.
QString proseAsMarkdown(const QString& markdown);

/// Whether a link may be followed: it is to the web or to mail.
bool isSafeLink(const QString& url);

} // namespace oddnode::report
