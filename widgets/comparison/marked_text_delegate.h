#pragma once

#include "models/items/comparison/comparison_model.h"

#include <QStyledItemDelegate>
#include <QTextLayout>

namespace oddnode {

/// Tinted and underlined, so that a mark shows without colour too.
QList<QTextLayout::FormatRange> markFormats(const TextSpans& spans, bool selected);

/// Draws one line of text that starts at `origin`, in the painter's font and pen.
void drawFormattedLine(QPainter& painter, QPointF origin, const QString& text,
                       const QList<QTextLayout::FormatRange>& formats);

/// Paints a ComparisonCell's marked words.
class MarkedTextDelegate : public QStyledItemDelegate {
public:
    MarkedTextDelegate(const ComparisonModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(&model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const ComparisonModel* m_model;
};

} // namespace oddnode
