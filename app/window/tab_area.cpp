#include "app/window/tab_area.h"

#include "app/cores/core_service.h"
#include "app/window/pair_chooser.h"
#include "widgets/core/core_view.h"
#include "widgets/files/files_view.h"
#include "widgets/gpus/gpus_view.h"
#include "widgets/logs/logs_view.h"
#include "widgets/matrix/matrix_view.h"
#include "widgets/overview/overview_view.h"
#include "widgets/processes/processes_view.h"
#include "widgets/report/report_view.h"
#include "widgets/stacks/stacks_view.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>

namespace oddnode {
namespace {

bool usesPair(Tab tab) {
    return tab != Tab::Overview && tab != Tab::Logs && tab != Tab::Core && tab != Tab::Report;
}

} // namespace

TabArea::TabArea(Workspace& workspace)
    : m_workspace(&workspace), m_bar(new QTabBar), m_pairRow(new QWidget), m_chooser(new PairChooser(workspace)),
      m_tools(new QToolBar), m_stack(new QStackedWidget),
      m_views{new OverviewView(workspace),  new MatrixView(workspace),
              new ProcessesView(workspace), new GpusView(workspace),
              new FilesView(workspace),     new LogsView(workspace),
              new StacksView(workspace),    new CoreView(workspace, makeCoreInspector()),
              new ReportView(workspace)} {
    m_bar->setObjectName("tabs");
    m_bar->setAccessibleName("Views");
    m_bar->setExpanding(false);
    m_bar->setDocumentMode(true);
    for (View* view : m_views) {
        const QString title = titles().at(m_bar->count());
        m_bar->setTabToolTip(m_bar->addTab(title), QString("Ctrl+%1").arg(m_stack->count() + 1));
        view->setAccessibleName(title);
        m_stack->addWidget(view);
    }
    // A hidden tab's needs must not widen the window.
    m_stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_stack->setMinimumSize(420, 240);
    m_tools->setIconSize({16, 16});
    m_tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_tools->layout()->setContentsMargins({});

    auto* row = new QHBoxLayout(m_pairRow);
    row->setContentsMargins(6, 4, 4, 0);
    row->addWidget(m_chooser);
    row->addStretch();
    row->addWidget(m_tools);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 3, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_bar);
    layout->addWidget(m_pairRow);
    layout->addWidget(m_stack, 1);

    connect(m_workspace, &Workspace::analysisChanged, this, &TabArea::showCurrent);
    connect(m_bar, &QTabBar::currentChanged, this, [this] {
        showCurrent();
        emit currentChanged();
    });
    showCurrent();
}

QStringList TabArea::titles() {
    return {"Overview", "Compare", "Processes", "GPUs", "Files", "Logs", "Stacks", "Core", "Report"};
}

Tab TabArea::current() const {
    return static_cast<Tab>(m_bar->currentIndex());
}

void TabArea::setCurrent(Tab tab) {
    m_bar->setCurrentIndex(static_cast<int>(tab));
}

View& TabArea::view(Tab tab) const {
    return *m_views.at(static_cast<std::size_t>(tab));
}

void TabArea::showCurrent() {
    const AnalysisPtr& analysis = m_workspace->analysis();
    m_pairRow->setVisible(usesPair(current()) && analysis && analysis->ranking.size() > 1);
    m_stack->setCurrentIndex(m_bar->currentIndex());
}

} // namespace oddnode
