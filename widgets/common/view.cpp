#include "widgets/common/view.h"

namespace oddnode {

View::View(Workspace& workspace, QWidget* parent) : QWidget(parent), m_workspace(&workspace) {
    connect(m_workspace, &Workspace::analysisChanged, this, &View::invalidate);
    connect(m_workspace, &Workspace::pairChanged, this, &View::invalidate);
    connect(m_workspace, &Workspace::shownNodesChanged, this, &View::invalidate);
}

void View::invalidate() {
    m_stale = !isVisible();
    if (!m_stale) {
        refresh();
    }
}

void View::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (std::exchange(m_stale, false)) {
        refresh();
    }
}

} // namespace oddnode
