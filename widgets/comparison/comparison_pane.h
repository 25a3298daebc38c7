#pragma once

#include "models/items/comparison/comparison_model.h"
#include "widgets/common/view.h"

class QLabel;
class QTreeView;

namespace oddnode {

class HintStack;

/// A tree of ComparisonRows over the current row's detail, with copy, notes, and a way to each cell's source.
class ComparisonPane : public QWidget {
public:
    enum class Extras : std::uint8_t { None, DetailAndNotes };

    ComparisonPane(Workspace& workspace, const QString& objectName, const QString& accessibleName,
                   Extras extras = Extras::DetailAndNotes);

    /// The columns share the width by these weights. The hint shows if there are no rows.
    void setRows(const QStringList& headings, const std::vector<int>& weights, ComparisonRows rows,
                 const QString& hint);
    void showHint(const QString& hint);

    /// Makes the first cell that has evidence and passes the current one. False if there is none.
    bool select(const std::function<bool(const ComparisonCell&)>& passes);
    /// Goes round at the ends. False if there are no differences.
    bool goToDifference(View::Direction direction);

    [[nodiscard]] QTreeView& tree() const { return *m_tree; }
    [[nodiscard]] const ComparisonModel& model() const { return *m_model; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The current cell if it has evidence, and then the others of its row that do.
    [[nodiscard]] std::vector<QModelIndex> currentSources() const;
    void openSource(std::size_t which);
    void addNote();
    void showCurrent();
    void makeCurrent(const QModelIndex& index);
    void fitColumns();

    Workspace* m_workspace;
    ComparisonModel* m_model;
    QTreeView* m_tree;
    QLabel* m_detail;
    HintStack* m_hints;
    QAction* m_open = nullptr;
    QAction* m_openOther = nullptr;
    QAction* m_note = nullptr;
    std::vector<int> m_weights;
};

} // namespace oddnode
