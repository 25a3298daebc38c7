#pragma once

#include "models/analysis/stacks/call_tree.h"

#include <QGraphicsView>

namespace oddnode {

/// Calls that the same tasks make one after the other.
struct CallBox {
    /// "7:[0-1,3-7]", as STAT labels a branch.
    QString tasks;
    QStringList functions;
    Evidence evidence;
    /// Few of those who reach the box above go this way.
    bool isRare = false;
    std::vector<CallBox> below;
};

/// Stops at calls into MPI and the like, and at a size that can still be drawn.
std::vector<CallBox> callBoxes(const Incident& incident, const CallNode& root);

/// The merged call tree as a picture. The call tree's list holds the same for the keyboard and screen readers.
class CallGraph : public QGraphicsView {
    Q_OBJECT

public:
    CallGraph();

    void setBoxes(std::vector<CallBox> boxes);

signals:
    void activated(const oddnode::Evidence& evidence);

protected:
    void changeEvent(QEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void draw();
    /// Draws the box and all below it, from this corner rightwards. Returns the box, and moves `left` past them all.
    QRectF drawBranch(const CallBox& box, double& left, double top);

    std::vector<CallBox> m_boxes;
    std::vector<std::pair<QRectF, Evidence>> m_targets;
};

} // namespace oddnode
