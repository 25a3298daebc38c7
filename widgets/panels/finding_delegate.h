#pragma once

#include <QStyledItemDelegate>

namespace oddnode {

/// A row of FindingsModel: its number, its title wrapped to a few lines, and a caption.
class FindingDelegate : public QStyledItemDelegate {
public:
    explicit FindingDelegate(QAbstractItemView* view);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QAbstractItemView* m_view;
};

} // namespace oddnode
