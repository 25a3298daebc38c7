#include "widgets/panels/finding_delegate.h"

#include "models/items/findings/findings_model.h"
#include "widgets/common/text.h"
#include "widgets/panels/node_delegate.h"

#include <QAbstractItemView>
#include <QPainter>
#include <QTextLayout>

namespace oddnode {
namespace {

constexpr int padding = 5;
constexpr int gutter = 32;
constexpr qsizetype mostLines = 4;

QStringList wrapped(const QString& text, const QFont& font, int width) {
    QTextLayout layout(text.left(600).simplified(), font);
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(wrapping);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        if (lines.size() + 1 == mostLines) {
            lines << QFontMetrics(font).elidedText(layout.text().mid(line.textStart()), Qt::ElideRight, width);
            break;
        }
        lines << layout.text().mid(line.textStart(), line.textLength());
    }
    layout.endLayout();
    return lines;
}

void paintNumber(QPainter* painter, const QStyleOptionViewItem& cell, int number, Tone tone) {
    const QRectF badge(cell.rect.left() + padding, cell.rect.top() + padding, gutter - 2 * padding,
                       cell.fontMetrics.height());
    painter->setPen(Qt::NoPen);
    painter->setBrush(tone == Tone::Muted ? toneBackground(tone) : toneColor(tone));
    painter->drawRoundedRect(badge, 4, 4);
    QFont font = scaledFont(cell.font, number > 99 ? 0.7 : 0.9);
    font.setBold(number < 1000);
    painter->setFont(font);
    painter->setPen(tone == Tone::Muted ? cellColor(cell, toneColor(tone)) : cell.palette.color(QPalette::Base));
    painter->drawText(badge, Qt::AlignCenter, number == 0 ? "–" : QString::number(number));
}

} // namespace

FindingDelegate::FindingDelegate(QAbstractItemView* view) : QStyledItemDelegate(view), m_view(view) {}

void FindingDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    paintEmptyCell(painter, cell);

    painter->save();
    painter->setPen(toneBackground(Tone::Muted));
    painter->drawLine(cell.rect.bottomLeft(), cell.rect.bottomRight());
    painter->setRenderHint(QPainter::Antialiasing);
    const int number = index.data(FindingsModel::NumberRole).toInt();
    paintNumber(painter, cell, number, static_cast<Tone>(index.data(FindingsModel::ToneRole).toInt()));

    const QColor muted = cellColor(cell, toneColor(Tone::Muted));
    QFont font = cell.font;
    font.setStrikeOut(number == 0);
    painter->setFont(font);
    painter->setPen(number == 0 ? muted : cellColor(cell, cell.palette.color(QPalette::Text)));
    QRect line = cell.rect.adjusted(gutter, padding, -padding, 0);
    line.setHeight(cell.fontMetrics.height());
    for (const QString& text : wrapped(index.data().toString(), cell.font, line.width())) {
        painter->drawText(line, Qt::TextSingleLine, text);
        line.translate(0, line.height());
    }
    painter->setFont(scaledFont(cell.font, 0.9));
    painter->setPen(muted);
    const QString caption = index.data(FindingsModel::CaptionRole).toString();
    painter->drawText(line, Qt::AlignBottom | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(caption, Qt::ElideRight, line.width()));
    painter->restore();
}

QSize FindingDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const int width = std::max(m_view->viewport()->width(), 2 * gutter);
    const auto lines = wrapped(index.data().toString(), option.font, width - gutter - padding).size() + 1;
    return {width, static_cast<int>(lines) * option.fontMetrics.height() + 2 * padding + 1};
}

} // namespace oddnode
