#include "widgets/comparison/marked_text_delegate.h"

#include <QPainter>
#include <QTreeView>

namespace oddnode {

QList<QTextLayout::FormatRange> markFormats(const TextSpans& spans, bool selected) {
    QTextCharFormat format;
    format.setFontUnderline(true);
    if (!selected) {
        QColor tint = toneBackground(Tone::Warning);
        tint.setAlpha(2 * tint.alpha());
        format.setBackground(tint);
    }
    QList<QTextLayout::FormatRange> formats;
    for (const TextSpan& span : spans) {
        formats.append({static_cast<int>(span.start), static_cast<int>(span.length), format});
    }
    return formats;
}

void drawFormattedLine(QPainter& painter, QPointF origin, const QString& text,
                       const QList<QTextLayout::FormatRange>& formats) {
    QTextLayout layout(text, painter.font());
    layout.setFormats(formats);
    layout.beginLayout();
    layout.createLine();
    layout.endLayout();
    layout.draw(&painter, origin);
}

void MarkedTextDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem item = option;
    initStyleOption(&item, index);
    const auto* tree = static_cast<const QTreeView*>(item.widget);
    QRect area = tree->style()->subElementRect(QStyle::SE_ItemViewItemText, &item, tree).adjusted(3, 0, -3, 0);
    const QString text = std::exchange(item.text, {});
    tree->style()->drawControl(QStyle::CE_ItemViewItem, &item, painter, tree);

    const ComparisonCell& cell = m_model->cellAt(index);
    for (QModelIndex above = index.parent(); cell.indented && index.column() > 0 && above.isValid();
         above = above.parent()) {
        area.setLeft(area.left() + tree->indentation());
    }
    const bool selected = item.state.testFlag(QStyle::State_Selected);
    QTextLayout::FormatRange quiet{static_cast<int>(cell.quiet.start),
                                   selected ? 0 : static_cast<int>(cell.quiet.length)};
    quiet.format.setForeground(toneColor(Tone::Muted));
    painter->save();
    painter->setClipRect(item.rect);
    painter->setFont(item.font);
    painter->setPen(item.palette.color(selected ? QPalette::HighlightedText : QPalette::Text));
    drawFormattedLine(*painter, QPointF(area.left(), area.top() + (area.height() - item.fontMetrics.height()) / 2.0),
                      item.fontMetrics.elidedText(text.left(1000), Qt::ElideRight, area.width()),
                      markFormats(cell.marked, selected) << quiet);
    painter->restore();
}

} // namespace oddnode
