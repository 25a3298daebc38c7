#pragma once

#include <QWidget>

class QPushButton;

namespace oddnode {

class Banner;
class CaseCommands;
class Session;
class Workbench;

/// The banners at the top of the window: the verdict, and whatever the admin must know before trusting it.
class Notices : public QWidget {
public:
    Notices(Session& session, CaseCommands& cases, Workbench& workbench);

private:
    void showVerdict();
    void showCaveat();
    void offerRecovery();

    Session* m_session;
    Banner* m_verdict;
    Banner* m_caveat;
    Banner* m_recovery;
    QPushButton* m_compare = nullptr;
    QPushButton* m_problems = nullptr;
    QPushButton* m_reload = nullptr;
    QPushButton* m_locate = nullptr;
    QString m_abandonedCopy;
};

} // namespace oddnode
