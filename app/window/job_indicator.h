#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace oddnode {

class Session;

/// What the session is busy with, how far it is, and Cancel. Hidden when idle.
class JobIndicator : public QWidget {
public:
    explicit JobIndicator(Session& session);

private:
    void showProgress();

    Session* m_session;
    QLabel* m_activity;
    QProgressBar* m_bar;
    QTimer m_poll;
};

} // namespace oddnode
