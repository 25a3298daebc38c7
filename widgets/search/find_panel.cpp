#include "widgets/search/find_panel.h"

#include "models/items/comparison/search_rows.h"
#include "widgets/comparison/comparison_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>

namespace oddnode {

FindPanel::FindPanel(Workspace& workspace)
    : View(workspace), m_text(new QLineEdit), m_matchCase(new QCheckBox("Match case")),
      m_isPattern(new QCheckBox("Regular expression")), m_status(summaryLabel("findStatus")),
      m_stop(new QPushButton("Stop")),
      m_results(new ComparisonPane(workspace, "findResults", "Matches", ComparisonPane::Extras::None)),
      m_typing(new QTimer(this)), m_ticker(new QTimer(this)) {
    m_text->setObjectName("findText");
    m_text->setPlaceholderText("Find in all evidence");
    m_text->setAccessibleName(m_text->placeholderText());
    m_text->setClearButtonEnabled(true);
    m_text->installEventFilter(this);
    m_matchCase->setObjectName("findMatchCase");
    m_isPattern->setObjectName("findIsPattern");
    m_stop->hide();
    QBoxLayout* column = flushColumn(this);
    QBoxLayout* controls = addControlRow(column);
    controls->addWidget(m_text, 2);
    controls->addWidget(m_matchCase);
    controls->addWidget(m_isPattern);
    controls->addWidget(m_status, 3);
    controls->addWidget(m_stop);
    column->addWidget(m_results, 1);
    setFocusProxy(m_text);

    m_typing->setSingleShot(true);
    m_typing->setInterval(250);
    m_ticker->setInterval(200);
    connect(m_text, &QLineEdit::textChanged, m_typing, qOverload<>(&QTimer::start));
    connect(m_typing, &QTimer::timeout, this, &FindPanel::search);
    connect(m_text, &QLineEdit::returnPressed, this, &FindPanel::search);
    connect(m_matchCase, &QCheckBox::toggled, this, &FindPanel::search);
    connect(m_isPattern, &QCheckBox::toggled, this, &FindPanel::search);
    connect(m_ticker, &QTimer::timeout, this, &FindPanel::showProgress);
    connect(m_stop, &QPushButton::clicked, this, [this] {
        stop("Stopped");
        m_results->showHint("The search was stopped. Press Enter in the field to start again.");
    });
    search();
}

bool FindPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusIn && static_cast<QFocusEvent*>(event)->reason() != Qt::ActiveWindowFocusReason) {
        m_text->selectAll();
    } else if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Down &&
               m_results->select([](const ComparisonCell&) { return true; })) {
        m_results->setFocus();
        return true;
    }
    return View::eventFilter(watched, event);
}

void FindPanel::refresh() {
    const AnalysisPtr& analysis = workspace().analysis();
    if (!analysis || analysis->incident != m_incident.lock() || workspace().shownNodes() != m_nodes) {
        search();
    }
}

void FindPanel::search() {
    stop({});
    const IncidentPtr incident = workspace().analysis() ? workspace().analysis()->incident : nullptr;
    m_incident = incident;
    m_nodes = workspace().shownNodes();
    if (!incident || m_text->text().isEmpty()) {
        m_results->showHint("Type to search the files and cores of every node that passes the node filter.");
        return;
    }
    const TextQuery query{m_text->text(), m_isPattern->isChecked(), m_matchCase->isChecked()};
    m_task.start(
        [incident, nodes = m_nodes, query](Progress& progress) {
            return searchEvidence(*incident, nodes, query, progress).map([&](const SearchResult& found) {
                return std::pair(searchRows(*incident, found), searchSummary(*incident, found));
            });
        },
        [this, incident](Result<std::pair<ComparisonRows, QString>> found) {
            stop(found ? found->second : QString());
            if (!found) {
                m_results->showHint(found.error());
            } else if (workspace().analysis() && workspace().analysis()->incident == incident) {
                m_results->setRows({"Node", "Place", "Text"}, {2, 4, 14}, std::move(found->first),
                                   "Nothing matches. Try fewer words, or clear the node filter.");
            }
        });
    m_ticker->start();
}

void FindPanel::stop(const QString& status) {
    m_task.cancel();
    m_typing->stop();
    m_ticker->stop();
    m_stop->hide();
    m_status->setText(status);
    m_status->setToolTip(status.isEmpty() ? QString() : plainToolTip(status));
}

void FindPanel::showProgress() {
    if (const Progress* progress = m_task.progress()) {
        m_status->setText(QString("Searching: %1 of %2 files").arg(progress->done()).arg(progress->total()));
        m_stop->show();
    }
}

} // namespace oddnode
