#pragma once

#include <QWidget>

#include <functional>

namespace oddnode {

class Session;

/// Opening, saving and leaving a case, with the questions that go with them.
class CaseCommands {
public:
    CaseCommands(Session& session, QWidget* window) : m_session(&session), m_window(window) {}

    /// What the window and new files are called.
    [[nodiscard]] QString caseName() const;

    /// Calls `leave` once no work would be lost, asking the admin if need be.
    void whenSafeToLeave(const std::function<void()>& leave);

    void startNew();
    void chooseAndOpen();
    void open(const QString& path);
    void recover(const QString& abandonedCopy);
    void save(const std::function<void()>& saved = {});
    void saveAs(const std::function<void()>& saved = {});
    void pack();
    void locate(const QString& missingPath);

private:
    Session* m_session;
    QWidget* m_window;
};

} // namespace oddnode
