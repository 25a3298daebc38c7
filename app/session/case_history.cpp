#include "app/session/case_history.h"

namespace oddnode {
namespace {

/// How views are arranged is saved, but it is not work: undo leaves it alone, and it does not make a case modified.
Case withLayout(Case contents, const QJsonObject& layout) {
    contents.layout = layout;
    return contents;
}

Case withoutProse(Case contents) {
    contents.title = contents.summary = contents.conclusion = QString();
    return withLayout(std::move(contents), {});
}

class Step : public QUndoCommand {
public:
    Step(Workspace& workspace, const QString& description, Case edited)
        : QUndoCommand(description.simplified().replace('&', "&&")), m_workspace(&workspace),
          m_before(workspace.currentCase()), m_after(std::move(edited)),
          m_isTyping(withoutProse(m_before) == withoutProse(m_after)) {}

    void undo() override { show(m_before); }
    void redo() override { show(m_after); }

    [[nodiscard]] int id() const override { return m_isTyping ? 1 : -1; }
    bool mergeWith(const QUndoCommand* next) override {
        if (next->text() != text()) {
            return false;
        }
        m_after = static_cast<const Step*>(next)->m_after;
        return true;
    }

private:
    void show(const Case& contents) { m_workspace->setCase(withLayout(contents, m_workspace->currentCase().layout)); }

    Workspace* m_workspace;
    Case m_before;
    Case m_after;
    bool m_isTyping;
};

} // namespace

CaseHistory::CaseHistory(Workspace& workspace) : m_workspace(&workspace) {
    m_steps.setUndoLimit(200);
    connect(m_workspace, &Workspace::editRequested, this, &CaseHistory::edit);
}

void CaseHistory::reset(const Case& contents) {
    m_steps.clear();
    m_workspace->setCase(contents);
}

bool CaseHistory::isModified() const {
    return !m_saved || withLayout(*m_saved, m_workspace->currentCase().layout) != m_workspace->currentCase();
}

void CaseHistory::edit(const QString& description, const Case& edited) {
    const Case rearranged = withLayout(m_workspace->currentCase(), edited.layout);
    if (rearranged != m_workspace->currentCase()) {
        m_workspace->setCase(rearranged);
    }
    if (rearranged != edited) {
        m_steps.push(new Step(*m_workspace, description, edited));
    }
}

} // namespace oddnode
