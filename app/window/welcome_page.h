#pragma once

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace oddnode {

class CaseCommands;

/// The empty window: what to drop on it, the ways to start, and the recent cases.
class WelcomePage : public QWidget {
public:
    /// `starts` become buttons.
    WelcomePage(const QList<QAction*>& starts, CaseCommands& cases);

    /// Such as "Loading", or empty.
    void setActivity(const QString& activity);

protected:
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    CaseCommands* m_cases;
    QLabel* m_heading;
    QWidget* m_choices;
    QVBoxLayout* m_recent;
};

} // namespace oddnode
