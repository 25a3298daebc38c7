#pragma once

#include "app/collect/node_status.h"

#include <QAbstractTableModel>

namespace oddnode {

/// A row for each node of a collection.
class NodeStatusModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { NodeColumn, StateColumn, ReceivedColumn, DetailColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void clear();
    /// Replaces the rows of these nodes and adds those that are new, so that a retry keeps the other rows.
    void update(const std::vector<NodeStatus>& nodes);
    [[nodiscard]] const std::vector<NodeStatus>& nodes() const { return m_nodes; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<NodeStatus> m_nodes;
    QHash<QString, std::size_t> m_rows;
};

} // namespace oddnode
