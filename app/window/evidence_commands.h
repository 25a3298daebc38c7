#pragma once

#include "app/window/case_commands.h"
#include "models/domain/case.h"

class QMimeData;

namespace oddnode {

/// The ways in which evidence enters and leaves a case.
class EvidenceCommands {
public:
    EvidenceCommands(Session& session, CaseCommands& cases, QWidget* window)
        : m_session(&session), m_cases(&cases), m_window(window) {}

    /// As a new case.
    void openFolder();
    void openDemo();

    void addFolder();
    void addFiles();
    void collect();
    void remove();
    /// A drop or the clipboard: files, a case, or text.
    void take(const QMimeData* data);

private:
    void addPaths(const QStringList& paths);
    void addText(const QString& text);
    void add(const QString& description, const std::vector<Input>& inputs);

    Session* m_session;
    CaseCommands* m_cases;
    QWidget* m_window;
};

} // namespace oddnode
