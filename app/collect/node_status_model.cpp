#include "app/collect/node_status_model.h"

#include "models/items/tone.h"

#include <QLocale>

namespace oddnode {
namespace {

QString textOf(const NodeStatus& status, int column) {
    switch (column) {
    case NodeStatusModel::NodeColumn:
        return status.node;
    case NodeStatusModel::StateColumn:
        return status.stateText();
    case NodeStatusModel::ReceivedColumn:
        return status.files == 0
                   ? QString()
                   : QString("%1 files, %2").arg(status.files).arg(QLocale().formattedDataSize(status.bytes, 0));
    default:
        return status.detail();
    }
}

} // namespace

void NodeStatusModel::clear() {
    beginResetModel();
    m_nodes.clear();
    m_rows.clear();
    endResetModel();
}

void NodeStatusModel::update(const std::vector<NodeStatus>& nodes) {
    std::vector<NodeStatus> added;
    for (const NodeStatus& status : nodes) {
        if (const auto row = m_rows.constFind(status.node); row != m_rows.cend()) {
            m_nodes[*row] = status;
        } else {
            added.push_back(status);
        }
    }
    const int known = rowCount({});
    if (known > 0) {
        emit dataChanged(index(0, 0), index(known - 1, ColumnCount - 1));
    }
    if (!added.empty()) {
        beginInsertRows({}, known, known + static_cast<int>(added.size()) - 1);
        for (const NodeStatus& status : added) {
            m_rows.insert(status.node, m_nodes.size());
            m_nodes.push_back(status);
        }
        endInsertRows();
    }
}

int NodeStatusModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_nodes.size());
}

int NodeStatusModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant NodeStatusModel::data(const QModelIndex& index, int role) const {
    const NodeStatus& status = m_nodes.at(static_cast<std::size_t>(index.row()));
    if (role == Qt::DisplayRole) {
        return textOf(status, index.column());
    }
    if (role == Qt::ToolTipRole && !status.detail().isEmpty()) {
        return plainToolTip(status.detail());
    }
    if (role == Qt::ForegroundRole && index.column() == StateColumn && status.ended()) {
        return toneColor(status.state == NodeStatus::State::Collected ? Tone::Good : Tone::Bad);
    }
    return {};
}

QVariant NodeStatusModel::headerData(int section, Qt::Orientation orientation, int role) const {
    static const QStringList titles{"Node", "State", "Received", "Detail"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace oddnode
