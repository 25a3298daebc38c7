#include "app/window/job_indicator.h"

#include "app/session/session.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace oddnode {

JobIndicator::JobIndicator(Session& session) : m_session(&session), m_activity(new QLabel), m_bar(new QProgressBar) {
    m_bar->setAccessibleName("Progress");
    m_bar->setFixedSize(200, 10);
    m_bar->setTextVisible(false);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancelJob");
    cancel->setText("Cancel");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_activity);
    row->addWidget(m_bar);
    row->addWidget(cancel);
    // The status bar must not change its height, and so shift every view, each time that a job starts.
    QSizePolicy policy = sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    setSizePolicy(policy);

    m_poll.setInterval(100);
    connect(&m_poll, &QTimer::timeout, this, &JobIndicator::showProgress);
    connect(m_session, &Session::changed, this, &JobIndicator::showProgress);
    connect(cancel, &QToolButton::clicked, m_session, &Session::cancel);
    hide();
}

void JobIndicator::showProgress() {
    const Progress* progress = m_session->progress();
    setVisible(progress != nullptr);
    if (progress == nullptr) {
        m_poll.stop();
        return;
    }
    constexpr std::int64_t steps = 1000;
    const std::int64_t total = progress->total();
    m_activity->setText(m_session->activity() + "…");
    m_bar->setMaximum(total > 0 ? steps : 0);
    m_bar->setValue(total > 0 ? static_cast<int>(std::min(steps, progress->done() * steps / total)) : 0);
    if (!m_poll.isActive()) {
        m_poll.start();
    }
}

} // namespace oddnode
