#pragma once

#include "widgets/common/view.h"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace oddnode {

class HintStack;
class NoteList;
class ReportPreview;

/// Where the admin writes the report, beside a preview of it.
class ReportView : public View {
public:
    explicit ReportView(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makeEditors();
    QWidget* makePreviewPane();
    void write(QString Case::* field, const QString& text, const QString& section);

    QLineEdit* m_title;
    QPlainTextEdit* m_summary;
    QPlainTextEdit* m_conclusion;
    NoteList* m_notes;
    QCheckBox* m_redacted;
    ReportPreview* m_preview;
    HintStack* m_stack = nullptr;
};

} // namespace oddnode
