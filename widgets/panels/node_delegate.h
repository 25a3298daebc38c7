#pragma once

#include <QStyledItemDelegate>

namespace oddnode {

/// A node's name, after a diamond if it stands out, and before its tags.
class NodeNameDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

/// A bar and its number. It reads NodesModel's ShareRole and AnomalousRole.
class ScoreDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

/// Paints a cell's background, selection and focus, and leaves its text to the caller.
void paintEmptyCell(QPainter* painter, QStyleOptionViewItem option);
/// The colour, or the one that can be read on the selection.
QColor cellColor(const QStyleOptionViewItem& option, const QColor& unselected);

} // namespace oddnode
