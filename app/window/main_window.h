#pragma once

#include "app/session/session.h"
#include "app/window/evidence_commands.h"

#include <QMainWindow>

class QStackedWidget;

namespace oddnode {

class WelcomePage;
class Workbench;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The session outlives the window.
    explicit MainWindow(Session& session);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void showSession();

    Session* m_session;
    CaseCommands m_cases;
    EvidenceCommands m_evidence;
    Workbench* m_workbench;
    WelcomePage* m_welcome = nullptr;
    QStackedWidget* m_pages;
};

} // namespace oddnode
