#include "widgets/logs/locked_panes.h"

namespace oddnode {
namespace {

std::optional<int> rowIn(const LogPane& pane, const QString& node, const QString& file, LineNumber line) {
    const std::vector<NodeLog>& logs = pane.rows().logs();
    for (std::uint32_t place = 0; place < logs.size(); ++place) {
        if (logs[place].log->source()->name() == file &&
            pane.content().survey->incident->node(logs[place].node).name == node) {
            return pane.rows().rowOf({place, line});
        }
    }
    return std::nullopt;
}

bool hasFile(const Incident& incident, const QString& node, const QString& file) {
    const std::optional<NodeId> found = incident.find(node);
    return found && std::ranges::any_of(incident.node(*found).documents,
                                        [&](const DocumentPtr& document) { return document->source->name() == file; });
}

} // namespace

LockedPanes::LockedPanes(Workspace& workspace) : m_workspace(&workspace), m_splitter(new QSplitter) {
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_splitter->setChildrenCollapsible(false);
    setWidget(m_splitter);
    addPane();
}

bool LockedPanes::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusIn) {
        if (const auto found = std::ranges::find(m_panes, watched); found != m_panes.end()) {
            m_active = static_cast<std::size_t>(found - m_panes.begin());
        }
    }
    return QScrollArea::eventFilter(watched, event);
}

void LockedPanes::addPane() {
    constexpr int narrowestPane = 220;
    auto* pane = new LogPane(*m_workspace);
    pane->setMinimumWidth(narrowestPane);
    pane->installEventFilter(this);
    m_splitter->addWidget(pane);
    if (!m_panes.empty()) {
        setTabOrder(m_panes.back(), pane);
    }
    connect(new LineActions(*pane, *m_workspace), &LineActions::patternChosen, this, &LockedPanes::patternChosen);
    connect(pane, &LogPane::moved, this,
            [this, place = m_panes.size()](int row, bool selected) { followPane(place, row, selected); });
    m_panes.push_back(pane);
}

void LockedPanes::setContents(std::vector<PaneContent> contents) {
    if (contents.empty()) {
        contents.push_back({.filtered = {.rows = std::make_shared<const LogRows>()}});
    }
    if (m_panes.size() != contents.size()) {
        while (m_panes.size() < contents.size()) {
            addPane();
        }
        while (m_panes.size() > contents.size()) {
            m_panes.back()->setParent(nullptr);
            m_panes.back()->disconnect(this);
            m_panes.back()->deleteLater(); // its menu may be open
            m_panes.pop_back();
        }
        m_active = std::min(m_active, m_panes.size() - 1);
        m_splitter->setSizes(QList<int>(m_splitter->count(), width()));
    }
    const LogSurveyPtr survey = contents.front().survey;
    if (m_place && !(survey && hasFile(*survey->incident, m_place->node, m_place->file))) {
        m_place.reset();
    }
    for (std::size_t place = 0; place < contents.size(); ++place) {
        m_panes[place]->setContent(std::move(contents[place]));
    }
    if (!m_place) {
        alignTo({.time = Timestamp::min()}, nullptr);
    } else if (const Place last = *m_place; !returnTo(last)) {
        alignTo(last, nullptr);
    }
}

void LockedPanes::followPane(std::size_t pane, int row, bool selected) {
    m_active = pane;
    const Evidence line = active().evidenceAt(row);
    m_place = {active().timeAt(row),
               active().content().survey->incident->node(line.node).name,
               line.file(),
               line.line,
               row - active().topRow(),
               selected};
    if (selected) {
        active().setMoment(std::nullopt);
    }
    alignTo(*m_place, &active());
    emit moved();
}

void LockedPanes::alignTo(const Place& place, const LogPane* except) {
    for (LogPane* pane : m_panes) {
        if (pane == except) {
            continue;
        }
        const int row = pane->rows().firstFrom(place.time);
        // A log that has ended by then shows how it ended.
        pane->place(row,
                    row == pane->rows().size() ? std::max(place.rowsAbove, pane->pageRows() / 3) : place.rowsAbove);
        if (place.selected) {
            pane->select(std::nullopt);
            pane->setMoment(row);
        }
    }
}

bool LockedPanes::returnTo(const Place& place) {
    for (std::size_t pane = 0; pane < m_panes.size(); ++pane) {
        if (const auto row = rowIn(*m_panes[pane], place.node, place.file, place.line)) {
            m_panes[pane]->place(*row, std::min(place.rowsAbove, m_panes[pane]->pageRows() - 1));
            m_panes[pane]->select(place.selected ? row : std::nullopt);
            followPane(pane, *row, place.selected);
            return true;
        }
    }
    return false;
}

bool LockedPanes::goToLine(const Evidence& evidence) {
    const LogSurveyPtr& survey = active().content().survey;
    const bool found = survey && returnTo({.node = survey->incident->node(evidence.node).name,
                                           .file = evidence.file(),
                                           .line = evidence.line,
                                           .rowsAbove = active().pageRows() / 2,
                                           .selected = true});
    ensureWidgetVisible(&active(), 0, 0);
    return found;
}

void LockedPanes::goToTime(Timestamp time) {
    // The pane with the next line leads, so that no pane skips one.
    LogPane* leader = nullptr;
    std::pair<bool, std::chrono::microseconds> nearest;
    int leadingRow = 0;
    for (LogPane* pane : m_panes) {
        if (pane->rows().size() == 0) {
            continue;
        }
        const int row = std::min(pane->rows().firstFrom(time), pane->rows().size() - 1);
        const std::pair distance(pane->timeAt(row) < time, std::chrono::abs(pane->timeAt(row) - time));
        if (leader == nullptr || distance < nearest) {
            leader = pane;
            nearest = distance;
            leadingRow = row;
        }
    }
    if (leader != nullptr) {
        leader->place(leadingRow, leader->pageRows() / 3);
        leader->goToRow(leadingRow);
    }
}

void LockedPanes::goToEnd() {
    if (const int size = active().rows().size(); size > 0) {
        followPane(m_active, size - 1, false);
    }
    for (LogPane* pane : m_panes) {
        pane->place(pane->rows().size(), pane->pageRows());
    }
}

bool LockedPanes::showsEnd() const {
    return active().rows().size() - active().topRow() <= active().pageRows();
}

std::optional<Timestamp> LockedPanes::time() const {
    return m_place ? std::optional(m_place->time) : std::nullopt;
}

} // namespace oddnode
