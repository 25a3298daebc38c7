#include "widgets/panels/node_delegate.h"

#include "models/items/nodes/nodes_model.h"
#include "models/items/tone.h"
#include "widgets/common/text.h"

#include <QApplication>
#include <QPainter>

namespace oddnode {
namespace {

Tone tagTone(const QString& tag) {
    if (tag == "bad") {
        return Tone::Bad;
    }
    return tag == "good" ? Tone::Good : Tone::Accent;
}

/// Paints at the right of `room`, and takes its width from it.
void paintTag(QPainter* painter, const QStyleOptionViewItem& option, const QString& tag, QRect& room) {
    painter->setFont(scaledFont(option.font, 0.85));
    const int width = painter->fontMetrics().horizontalAdvance(tag) + 8;
    const QRectF box = QRectF(room.right() - width, room.top(), width, room.height()).adjusted(0.5, 2.5, -0.5, -2.5);
    painter->setPen(cellColor(option, toneColor(tagTone(tag))));
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(box, 3, 3);
    painter->drawText(box, Qt::AlignCenter, tag);
    room.setRight(room.right() - width - 2);
}

} // namespace

void paintEmptyCell(QPainter* painter, QStyleOptionViewItem option) {
    option.text.clear();
    QApplication::style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
}

QColor cellColor(const QStyleOptionViewItem& option, const QColor& unselected) {
    const QColor highlight = option.palette.color(QPalette::Highlight);
    // A soft selection leaves colours readable. A desktop's strong one does not.
    const bool soft = std::abs(highlight.lightness() - option.palette.color(QPalette::Base).lightness()) < 45;
    const bool replaced = option.state.testFlag(QStyle::State_Selected) && !soft;
    return replaced ? option.palette.color(QPalette::HighlightedText) : unselected;
}

void NodeNameDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    paintEmptyCell(painter, cell);

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const bool anomalous = index.data(NodesModel::AnomalousRole).toBool();
    if (anomalous) {
        const QPointF middle(cell.rect.left() + 9, QRectF(cell.rect).center().y());
        painter->setPen(Qt::NoPen);
        painter->setBrush(cellColor(cell, toneColor(Tone::Bad)));
        painter->drawPolygon(QPolygonF({{-5, 0}, {0, -5}, {5, 0}, {0, 5}}).translated(middle));
    }
    QRect room = cell.rect.adjusted(19, 0, 0, 0);
    for (const QString& tag : index.data(NodesModel::TagsRole).toStringList()) {
        paintTag(painter, cell, tag, room);
    }
    cell.font.setBold(anomalous);
    painter->setFont(cell.font);
    painter->setPen(cellColor(cell, cell.palette.color(QPalette::Text)));
    painter->drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(cell.text, Qt::ElideMiddle, room.width()));
    painter->restore();
}

void ScoreDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    paintEmptyCell(painter, cell);

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const QRect room = cell.rect.adjusted(4, 0, -4, 0);
    const bool strong = index.data(NodesModel::AnomalousRole).toBool();
    const QColor color = cellColor(cell, toneColor(strong ? Tone::Bad : Tone::Muted));
    painter->setFont(cell.font);
    painter->setPen(color);
    painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter, cell.text);

    const double longest = room.width() - cell.fontMetrics.horizontalAdvance("000") - 3;
    const double share = std::clamp(index.data(NodesModel::ShareRole).toDouble(), 0.0, 1.0);
    if (share > 0 && longest > 0) {
        painter->setPen(Qt::NoPen);
        painter->setBrush(color);
        painter->drawRoundedRect(QRectF(room.left(), room.center().y() - 2, std::max(2.0, share * longest), 6), 2, 2);
    }
    painter->restore();
}

} // namespace oddnode
