#pragma once

#include "models/items/overview/coverage.h"

#include <QTableView>

class QStandardItemModel;

namespace oddnode {

/// A short list of things, each with the nodes that it applies to.
class CoverageTable : public QTableView {
    Q_OBJECT

public:
    CoverageTable(const QString& objectName, const QString& accessibleName);

    void setEntries(const std::vector<Coverage::Entry>& entries);

signals:
    void filterRequested(const QString& nodeSet);

private:
    QStandardItemModel* m_model;
};

} // namespace oddnode
