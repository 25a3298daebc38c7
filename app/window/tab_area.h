#pragma once

#include "widgets/common/view.h"

class QStackedWidget;
class QTabBar;
class QToolBar;

namespace oddnode {

class PairChooser;

enum class Tab : std::uint8_t { Overview, Compare, Processes, Gpus, Files, Logs, Stacks, Core, Report };

/// The views, one at a time, under their tabs and the pair chooser.
class TabArea : public QWidget {
    Q_OBJECT

public:
    explicit TabArea(Workspace& workspace);

    /// In the order of Tab.
    static QStringList titles();

    [[nodiscard]] Tab current() const;
    void setCurrent(Tab tab);
    [[nodiscard]] View& view(Tab tab) const;
    [[nodiscard]] PairChooser& pairChooser() const { return *m_chooser; }
    /// Beside the pair chooser.
    [[nodiscard]] QToolBar& pairTools() const { return *m_tools; }

signals:
    void currentChanged();

private:
    void showCurrent();

    Workspace* m_workspace;
    QTabBar* m_bar;
    QWidget* m_pairRow;
    PairChooser* m_chooser;
    QToolBar* m_tools;
    QStackedWidget* m_stack;
    std::vector<View*> m_views;
};

} // namespace oddnode
