#include "models/report/charts/paint_chart.h"
#include "models/report/writers/markdown_text.h"
#include "models/report/writers/prose.h"
#include "models/report/writers/writers.h"

namespace oddnode::report {
namespace {

QString asLine(const QString& text) {
    return guardLineStart(markdownText(text));
}

struct MarkdownOf {
    QString operator()(const Heading& heading) const { return "### " + markdownText(heading.text); }
    QString operator()(const Prose& prose) const { return proseAsMarkdown(prose.markdown); }

    QString operator()(const Paragraph& paragraph) const {
        const QString label = paragraph.label == nullptr ? QString() : QString("**%1:** ").arg(paragraph.label);
        switch (paragraph.style) {
        case Paragraph::Style::Alarm:
        case Paragraph::Style::Calm:
            return "> **" + markdownText(paragraph.text.trimmed()) + "**";
        case Paragraph::Style::Code:
            return label + markdownCode(paragraph.text, false);
        default:
            return label + asLine(paragraph.text);
        }
    }

    QString operator()(const NumberedList& list) const {
        QStringList lines;
        for (const QString& item : list.items) {
            lines.append(QString::number(lines.size() + 1) + ". " + asLine(item));
        }
        return lines.join('\n');
    }

    QString operator()(const Table& table) const {
        QStringList titles;
        for (const Table::Column& column : table.columns) {
            titles.append(markdownText(column.title));
        }
        QString text = markdownRow(titles) + markdownRule(titles.size());
        for (const Table::Row& row : table.rows) {
            QStringList cells;
            for (const QString& cell : row.cells) {
                cells.append(table.columns.at(cells.size()).code ? markdownCode(cell, true) : markdownText(cell));
            }
            if (row.marked && !cells.front().trimmed().isEmpty()) {
                cells.front() = "**" + cells.front().trimmed() + "**";
            }
            text += markdownRow(cells);
        }
        return text.chopped(1);
    }

    QString operator()(const Excerpt& excerpt) const {
        QString lines;
        for (const Excerpt::Line& line : excerpt.lines) {
            lines += excerpt.gutter(line) + line.text + '\n';
        }
        return (excerpt.caption.isEmpty() ? QString() : asLine(excerpt.caption) + "\n\n") + markdownCodeBlock(lines);
    }

    /// A picture cannot be pasted as text.
    QString operator()(const Chart& chart) const {
        return (*this)(Heading{chartHeading(chart)}) + "\n\n" + (*this)(chart.summary);
    }
};

} // namespace

QByteArray toMarkdown(const Report& document) {
    QStringList parts{"# " + markdownText(document.title)};
    for (const auto* sections : {&document.front, &document.details}) {
        for (const Section& section : *sections) {
            if (section.title != nullptr) {
                parts.append(QString("## ") + section.title);
            }
            for (const Block& block : section.blocks) {
                parts.append(std::visit(MarkdownOf(), block));
            }
        }
    }
    return parts.join("\n\n").toUtf8() + '\n';
}

} // namespace oddnode::report
