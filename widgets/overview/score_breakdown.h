#pragma once

#include "models/analysis/analysis.h"

#include <QWidget>

class QLabel;
class QStandardItemModel;
class QTableView;

namespace oddnode {

/// Why one node scored as it did: each finding with its points.
class ScoreBreakdown : public QWidget {
    Q_OBJECT

public:
    ScoreBreakdown();

    void showNode(const Analysis& analysis, NodeId node);

signals:
    void findingChosen(const QString& id);

private:
    QLabel* m_heading;
    QLabel* m_remark;
    QLabel* m_advice;
    QStandardItemModel* m_model;
    QTableView* m_table;
};

} // namespace oddnode
