#pragma once

#include "models/items/overview/inventory.h"

#include <QTableView>

class QStandardItemModel;

namespace oddnode {

/// A short list of things, each with the nodes that it applies to.
class InventoryTable : public QTableView {
    Q_OBJECT

public:
    InventoryTable(const QString& objectName, const QString& accessibleName);

    void setEntries(const std::vector<Inventory::Entry>& entries);

signals:
    void filterRequested(const QString& nodeSet);

private:
    QStandardItemModel* m_model;
};

} // namespace oddnode
