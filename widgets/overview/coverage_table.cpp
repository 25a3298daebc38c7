#include "widgets/overview/coverage_table.h"

#include "models/items/tone.h"
#include "widgets/common/icons.h"
#include "widgets/common/item_view.h"

#include <QHeaderView>
#include <QStandardItemModel>

namespace oddnode {

CoverageTable::CoverageTable(const QString& objectName, const QString& accessibleName)
    : m_model(new QStandardItemModel(0, 2, this)) {
    QTableView::setModel(m_model);
    setUpItemView(this, objectName, accessibleName);
    setSelectionBehavior(QAbstractItemView::SelectRows);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->hide();
    const auto filter = [this] {
        if (currentIndex().isValid()) {
            emit filterRequested(currentIndex().siblingAtColumn(1).data(Qt::UserRole).toString());
        }
    };
    addContextAction(this, "Show &Only These Nodes", filter);
    connect(this, &QTableView::activated, this, filter);
}

void CoverageTable::setEntries(const std::vector<Coverage::Entry>& entries) {
    constexpr std::size_t mostRows = 500;
    m_model->setRowCount(0);
    for (const Coverage::Entry& entry : entries | std::views::take(mostRows)) {
        auto* subject = new QStandardItem(entry.isGap ? themedIcon("problem") : QIcon(), entry.subject);
        subject->setToolTip(plainToolTip(entry.subject));
        auto* where = new QStandardItem(entry.where.left(200));
        where->setToolTip(plainToolTip(entry.nodes));
        where->setData(entry.nodes, Qt::UserRole);
        m_model->appendRow({subject, where});
    }
    if (entries.size() > mostRows) {
        m_model->appendRow(new QStandardItem(QString("and %L1 more").arg(entries.size() - mostRows)));
    }
}

} // namespace oddnode
