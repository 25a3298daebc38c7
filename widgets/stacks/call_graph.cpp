#include "widgets/stacks/call_graph.h"

#include "models/items/tone.h"
#include "widgets/common/item_view.h"

#include <QApplication>
#include <QClipboard>
#include <QGraphicsSimpleTextItem>
#include <QMouseEvent>

namespace oddnode {
namespace {

constexpr std::size_t mostBranches = 8;
constexpr int mostBoxes = 300;
constexpr qsizetype mostLines = 8;
constexpr int widestText = 260;
constexpr double padding = 6;
constexpr double gapAcross = 20;
constexpr double gapDown = 34;

std::vector<CallBox> boxesBelow(const Incident& incident, const CallNode& caller, int& budget) {
    std::vector<CallBox> boxes;
    for (const CallNode& callee : caller.callees) {
        // The rarest branches matter most, so it is the middling ones that are left out.
        const std::size_t left = &caller.callees.back() - &callee;
        if (boxes.size() >= mostBranches / 2 && left >= mostBranches / 2) {
            continue;
        }
        if (--budget < 0) {
            break;
        }
        CallBox box{.tasks = QString("%1:[").arg(callee.tasks.size()) + taskSet(incident, callee.tasks) + ']',
                    .isRare = isRareBranch(caller, callee)};
        const CallNode* last = &callee;
        for (;; last = &last->callees.front()) {
            box.functions << last->function.text();
            if (isCommunication(*last->frame) || last->callees.size() != 1 ||
                last->callees.front().tasks != last->tasks) {
                break;
            }
        }
        if (const qsizetype extra = box.functions.size() - mostLines; extra > 0) {
            box.functions.remove(mostLines / 2, extra);
            box.functions[mostLines / 2] = QString("… %1 more").arg(extra + 1);
        }
        box.evidence = last->evidence;
        if (!isCommunication(*last->frame)) {
            box.below = boxesBelow(incident, *last, budget);
        }
        boxes.push_back(std::move(box));
    }
    if (const std::size_t hidden = caller.callees.size() - boxes.size(); hidden > 0) {
        boxes.push_back({.functions = {QString("%1 more in the call tree").arg(hidden)}, .evidence = caller.evidence});
    }
    return boxes;
}

} // namespace

std::vector<CallBox> callBoxes(const Incident& incident, const CallNode& root) {
    int budget = mostBoxes;
    return boxesBelow(incident, root, budget);
}

CallGraph::CallGraph() {
    setObjectName("callGraph");
    setAccessibleName("Call graph. The Call Tree tab lists the same.");
    setScene(new QGraphicsScene(this));
    setRenderHint(QPainter::Antialiasing);
    setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    setDragMode(QGraphicsView::ScrollHandDrag);
    addContextAction(
        this, "&Copy as a Picture", [this] { QApplication::clipboard()->setPixmap(viewport()->grab()); },
        QKeySequence::Copy);
    addContextAction(this, "Zoom &In", [this] { scale(1.25, 1.25); }, QKeySequence::ZoomIn);
    addContextAction(this, "Zoom &Out", [this] { scale(0.8, 0.8); }, QKeySequence::ZoomOut);
}

void CallGraph::setBoxes(std::vector<CallBox> boxes) {
    m_boxes = std::move(boxes);
    draw();
}

void CallGraph::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && scene() != nullptr) {
        draw();
    }
    QGraphicsView::changeEvent(event);
}

void CallGraph::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    const auto target = std::ranges::find_if(m_targets, [&](const auto& each) { return each.first.contains(point); });
    if (target != m_targets.end() && target->second.document) {
        emit activated(Evidence(target->second));
    }
}

void CallGraph::draw() {
    scene()->clear();
    m_targets.clear();
    double left = 0;
    for (const CallBox& box : m_boxes) {
        drawBranch(box, left, 0);
    }
    setSceneRect(scene()->itemsBoundingRect().adjusted(-12, -12, 12, 12));
}

QRectF CallGraph::drawBranch(const CallBox& box, double& left, double top) {
    const auto addText = [this](const QStringList& lines, const QColor& colour) {
        QStringList shown;
        for (const QString& line : lines) {
            shown << fontMetrics().elidedText(line, Qt::ElideMiddle, widestText);
        }
        QGraphicsSimpleTextItem* text = scene()->addSimpleText(shown.join('\n'), font());
        text->setBrush(colour);
        text->setToolTip(plainToolTip(lines.join('\n')));
        text->setZValue(1);
        return text;
    };
    const QColor colour = toneColor(box.isRare ? Tone::Bad : Tone::Accent);
    QGraphicsSimpleTextItem* label = addText({box.tasks}, colour);
    QGraphicsSimpleTextItem* calls = addText(box.functions, palette().color(QPalette::Text));
    const double labelHeight = label->boundingRect().height();
    QRectF frame = calls->boundingRect().adjusted(-padding, -padding, padding, padding);
    const double width = std::max(frame.width(), label->boundingRect().width());

    const double start = left;
    std::vector<QPointF> branchTops;
    for (const CallBox& branch : box.below) {
        const QRectF below = drawBranch(branch, left, top + labelHeight + frame.height() + gapDown);
        branchTops.emplace_back(below.center().x(), below.top() - labelHeight);
    }
    left = std::max(left, start + width + gapAcross);
    const double middle = (start + left - gapAcross) / 2;
    frame.moveTopLeft({middle - frame.width() / 2, top + labelHeight});
    label->setPos(middle - label->boundingRect().width() / 2, top);
    calls->setPos(frame.topLeft() + QPointF(padding, padding));
    scene()->addRect(frame, QPen(colour, box.isRare ? 3 : 1), toneBackground(box.isRare ? Tone::Bad : Tone::Accent));
    for (const QPointF& end : branchTops) {
        scene()->addLine({{middle, frame.bottom()}, end}, toneColor(Tone::Muted));
    }
    m_targets.emplace_back(frame, box.evidence);
    return frame;
}

} // namespace oddnode
