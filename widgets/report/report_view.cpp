#include "widgets/report/report_view.h"

#include "widgets/common/hint_stack.h"
#include "widgets/common/text.h"
#include "widgets/report/note_list.h"
#include "widgets/report/privacy_form.h"
#include "widgets/report/report_preview.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSplitter>

namespace oddnode {
namespace {

QPlainTextEdit* proseEditor(const QString& objectName, const QString& name, const QString& hint) {
    auto* editor = new QPlainTextEdit;
    editor->setObjectName(objectName);
    editor->setAccessibleName(name + ", in Markdown");
    editor->setPlaceholderText(hint + ", in Markdown.");
    editor->setTabChangesFocus(true);
    editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return editor;
}

/// Leaves the cursor alone while the text is the editor's own.
void showText(QPlainTextEdit* editor, const QString& text) {
    if (editor->toPlainText() != text) {
        const QSignalBlocker quiet(editor);
        editor->setPlainText(text);
    }
}

} // namespace

ReportView::ReportView(Workspace& workspace)
    : View(workspace), m_title(new QLineEdit),
      m_summary(proseEditor("reportSummary", "Summary", "What happened, and what you need from the reader")),
      m_conclusion(proseEditor("reportConclusion", "Conclusion", "What you now believe, and how sure you are")),
      m_notes(new NoteList(workspace)), m_redacted(new QCheckBox("&Redact names and addresses")),
      m_preview(new ReportPreview) {
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(makeEditors());
    splitter->addWidget(makePreviewPane());
    splitter->setSizes({1000, 2000});
    m_stack = new HintStack(splitter);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(m_stack);

    connect(&workspace, &Workspace::caseChanged, this, &ReportView::invalidate);
    connect(m_redacted, &QCheckBox::clicked, this, [&workspace](bool checked) {
        Case edited = workspace.currentCase();
        edited.layout[redactKey] = checked;
        emit workspace.editRequested({}, edited);
    });
    connect(m_title, &QLineEdit::textEdited, this, [this](const QString& text) { write(&Case::title, text, "title"); });
    connect(m_summary, &QPlainTextEdit::textChanged, this,
            [this] { write(&Case::summary, m_summary->toPlainText(), "summary"); });
    connect(m_conclusion, &QPlainTextEdit::textChanged, this,
            [this] { write(&Case::conclusion, m_conclusion->toPlainText(), "conclusion"); });
    connect(&workspace, &Workspace::editRequested, this, [this](const QString& description) {
        if (!description.isEmpty() && m_notes->isAncestorOf(focusWidget())) {
            m_preview->follow("notes");
        }
    });
}

QWidget* ReportView::makeEditors() {
    m_title->setObjectName("reportTitle");
    m_title->setAccessibleName("Title of the report");
    m_title->setPlaceholderText("Incident report");
    auto* pane = new QWidget;
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    const auto add = [layout](const QString& name, QWidget* editor, int stretch) {
        layout->addWidget(headingLabel(name));
        layout->addWidget(editor, stretch);
    };
    add("Title", m_title, 0);
    add("Summary", m_summary, 2);
    add("Conclusion", m_conclusion, 2);
    add("Notes (checked ones are pinned)", m_notes, 4);
    return pane;
}

QWidget* ReportView::makePreviewPane() {
    m_redacted->setObjectName("previewRedacted");
    auto* bar = new QHBoxLayout;
    bar->addWidget(headingLabel("Preview"), 1);
    bar->addWidget(m_redacted);
    auto* pane = new QWidget;
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(bar);
    layout->addWidget(m_preview);
    return pane;
}

void ReportView::write(QString Case::* field, const QString& text, const QString& section) {
    Case edited = workspace().currentCase();
    if (std::exchange(edited.*field, text) != text) {
        m_preview->follow(section);
        emit workspace().editRequested("Write the " + section, edited);
    }
}

void ReportView::refresh() {
    const Case& current = workspace().currentCase();
    m_stack->setHint(workspace().analysis() ? "" : "Open or paste some evidence, then write its report here.");
    if (m_title->text() != current.title) {
        m_title->setText(current.title);
    }
    showText(m_summary, current.summary);
    showText(m_conclusion, current.conclusion);
    m_notes->refresh();
    m_redacted->setChecked(current.layout[redactKey].toBool());
    m_preview->showReport(workspace().analysis(), current, {.redact = m_redacted->isChecked()});
}

} // namespace oddnode
