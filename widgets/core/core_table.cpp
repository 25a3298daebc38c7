#include "widgets/core/core_table.h"

#include "widgets/common/item_view.h"

#include <QAction>
#include <QHeaderView>
#include <QTreeView>

namespace oddnode {

CoreTable::CoreTable(QTreeView* tree, const QStringList& headings)
    : HintStack(tree), m_tree(tree), m_model(new CoreTableModel(headings, this)) {}

CoreTable::CoreTable(const QString& objectName, const QString& accessibleName, const QStringList& headings)
    : CoreTable(new QTreeView, headings) {
    m_tree->setModel(m_model);
    setUpItemView(m_tree, objectName, accessibleName);
    m_tree->header()->setResizeContentsPrecision(200);
    setFocusProxy(m_tree);
}

void CoreTable::setRows(CoreRows rows, const QString& hint) {
    const auto marked = std::ranges::find_if(rows, [](const CoreRow& row) { return row.tone.has_value(); });
    m_rowToShow = marked == rows.end() ? 0 : static_cast<int>(marked - rows.begin());
    setHint(rows.empty() ? hint : QString());
    m_tree->setRootIsDecorated(
        std::ranges::any_of(rows, [](const CoreRow& row) { return row.expandable || !row.children.empty(); }));
    m_model->setRows(std::move(rows));
    fitColumns();
    showMarkedRow();
}

/// A hidden tab does not know its size yet.
void CoreTable::showMarkedRow() {
    if (isVisible() && m_rowToShow) {
        m_tree->scrollTo(m_model->index(*m_rowToShow, 0), QAbstractItemView::PositionAtCenter);
        m_rowToShow.reset();
    }
}

void CoreTable::showEvent(QShowEvent* event) {
    HintStack::showEvent(event);
    showMarkedRow();
}

void CoreTable::offerMemory() {
    const auto request = [this] {
        if (const auto address = currentRow().address) {
            emit memoryRequested(*address);
        }
    };
    QAction* action = addContextAction(m_tree, "Show in &Memory", request, Qt::Key_Return);
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, action,
            [this, action] { action->setEnabled(currentRow().address.has_value()); });
}

const CoreRow& CoreTable::currentRow() const {
    return m_model->rowAt(m_tree->currentIndex());
}

/// No column but the last takes so much that the next is pushed out of sight.
void CoreTable::fitColumns() {
    constexpr int padding = 12;
    int room = width() - 24;
    for (int column = 0; column + 1 < m_model->columnCount(); ++column) {
        m_tree->resizeColumnToContents(column);
        const int most = room * (column + 2 == m_model->columnCount() ? 72 : 45) / 100;
        m_tree->setColumnWidth(column, std::min(m_tree->columnWidth(column) + padding, most));
        room -= m_tree->columnWidth(column);
    }
    m_tree->setColumnWidth(m_model->columnCount() - 1, 0);
}

void CoreTable::resizeEvent(QResizeEvent* event) {
    HintStack::resizeEvent(event);
    fitColumns();
}

} // namespace oddnode
