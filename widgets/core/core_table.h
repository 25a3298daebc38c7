#pragma once

#include "models/items/core/core_table_model.h"
#include "widgets/common/hint_stack.h"

class QTreeView;

namespace oddnode {

/// A table or tree of CoreRows, or a sentence on why it is empty.
class CoreTable : public HintStack {
    Q_OBJECT

public:
    CoreTable(const QString& objectName, const QString& accessibleName, const QStringList& headings);

    /// Shows the first row that has a tone. The hint shows if there are no rows.
    void setRows(CoreRows rows, const QString& hint);
    /// Lets Enter and the context menu show a row's address.
    void offerMemory();

    [[nodiscard]] QTreeView& tree() const { return *m_tree; }
    [[nodiscard]] CoreTableModel& model() const { return *m_model; }
    [[nodiscard]] const CoreRow& currentRow() const;
    void fitColumns();

signals:
    void memoryRequested(quint64 address);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    CoreTable(QTreeView* tree, const QStringList& headings);
    void showMarkedRow();

    QTreeView* m_tree;
    CoreTableModel* m_model;
    std::optional<int> m_rowToShow;
};

} // namespace oddnode
