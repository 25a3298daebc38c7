#include "widgets/stacks/stacks_view.h"

#include "models/items/comparison/stack_rows.h"
#include "widgets/common/hint_stack.h"
#include "widgets/comparison/comparison_pane.h"
#include "widgets/comparison/view_parts.h"
#include "widgets/stacks/call_graph.h"
#include "widgets/stacks/stack_pair.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QTabWidget>

namespace oddnode {

StacksView::StacksView(Workspace& workspace)
    : View(workspace), m_tabs(new QTabWidget), m_allThreads(new QCheckBox("All threads")),
      m_pair(new StackPair(workspace, *this)), m_tree(new ComparisonPane(workspace, "callTree", "Merged call tree")),
      m_graph(new CallGraph), m_graphHints(new HintStack(m_graph)) {
    m_tabs->setObjectName("stackTabs");
    m_tabs->setAccessibleName("Ways to show stacks");
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_pair, "Side by Side");
    m_tabs->addTab(m_tree, "Call Tree");
    m_tabs->addTab(m_graphHints, "Call Graph");
    m_allThreads->setObjectName("allThreads");
    m_allThreads->setToolTip("Merge every thread, and not only each process's main or crashing one");
    m_tabs->setCornerWidget(m_allThreads);
    m_allThreads->hide();
    flushColumn(this)->addWidget(m_tabs);
    setFocusProxy(m_pair);
    cancelWhenStale(workspace, *this, m_merging);

    connect(m_allThreads, &QCheckBox::toggled, this, &StacksView::merge);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        m_allThreads->setVisible(m_tabs->currentWidget() != m_pair);
        setFocusProxy(m_tabs->currentWidget());
    });
    connect(m_graph, &CallGraph::activated, &workspace, &Workspace::evidenceRequested);
}

bool StacksView::canReveal(const Evidence& evidence) const {
    return evidence.document && evidence.stack && *evidence.stack < evidence.document->stacks.size() &&
           !stackOf(evidence).frames.empty();
}

void StacksView::reveal(const Evidence& evidence) {
    m_tabs->setCurrentWidget(m_pair);
    m_pair->refresh(evidence);
}

void StacksView::goToDifference(Direction direction) {
    if (m_tabs->currentWidget() == m_graphHints) {
        m_tabs->setCurrentWidget(m_tree);
    }
    (m_tabs->currentWidget() == m_pair ? m_pair->pane() : *m_tree).goToDifference(direction);
}

void StacksView::refresh() {
    m_pair->refresh(std::nullopt);
    merge();
}

void StacksView::merge() {
    using Merged = std::pair<ComparisonRows, std::vector<CallBox>>;
    const auto show = [this](Merged merged) {
        const QString hint =
            "No stack was loaded. Add a core or the output of pstack for each rank, to see which ranks "
            "are where.";
        m_graphHints->setHint(merged.second.empty() ? hint : QString());
        m_graph->setBoxes(std::move(merged.second));
        m_tree->setRows({"Function", "Ranks or nodes", "Processes", "Threads"}, {9, 4, 2, 2}, std::move(merged.first),
                        hint);
        m_tree->goToDifference(Direction::Next);
    };
    m_graph->setBoxes({});
    if (!workspace().analysis()) {
        m_merging.cancel();
        show({});
        return;
    }
    m_merging.start(
        [incident = workspace().analysis()->incident, nodes = workspace().shownNodes(),
         threads = m_allThreads->isChecked() ? ThreadChoice::All : ThreadChoice::Main](const Progress&) {
            const std::vector<Task> tasks = findTasks(*incident, nodes);
            const CallNode root = mergeStacks(tasks, threads);
            return Merged(callTreeRows(*incident, root), callBoxes(*incident, root));
        },
        show);
}

} // namespace oddnode
