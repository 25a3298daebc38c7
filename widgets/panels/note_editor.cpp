#include "widgets/panels/note_editor.h"

#include "widgets/common/text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QPushButton>

namespace oddnode {
namespace {

/// The title and excerpt are left out: they may change with a reload, while the subject stays.
auto findNote(Case& within, const Anchor& anchor) {
    const auto subject = [](const Anchor& each) {
        return std::tie(each.kind, each.node, each.key, each.file, each.lines);
    };
    return std::ranges::find_if(within.annotations,
                                [&](const Annotation& note) { return subject(note.anchor) == subject(anchor); });
}

/// A note without words that is not pinned says nothing, and is deleted.
void storeNote(Workspace& workspace, const Annotation& note) {
    Case edited = workspace.currentCase();
    const auto old = findNote(edited, note.anchor);
    const bool isEmpty = note.text.isEmpty() && !note.pinned;
    QString description = "Add a note";
    if (old == edited.annotations.end()) {
        if (!isEmpty) {
            edited.annotations.push_back(note);
        }
    } else if (isEmpty) {
        edited.annotations.erase(old);
        description = "Delete a note";
    } else {
        *old = note;
        description = "Change a note";
    }
    emit workspace.editRequested(description, edited);
}

QWidget* excerptView(const QString& excerpt) {
    auto* view = new QPlainTextEdit(excerpt);
    view->setAccessibleName("The evidence that the note is about");
    view->setReadOnly(true);
    view->setFont(fixedFont());
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    view->setFrameShape(QFrame::NoFrame);
    view->viewport()->setBackgroundRole(QPalette::AlternateBase);
    view->setFixedHeight((std::min(view->blockCount(), 6) + 2) * view->fontMetrics().lineSpacing());
    return view;
}

} // namespace

void openNoteEditor(Workspace& workspace, const Anchor& anchor, QWidget* parent) {
    Case current = workspace.currentCase();
    const auto old = findNote(current, anchor);
    const bool exists = old != current.annotations.end();

    auto* dialog = new QDialog(parent);
    dialog->setObjectName("noteEditor");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Note");
    dialog->resize(540, 300);
    QLabel* title = headingLabel(anchor.title.left(400));
    title->setWordWrap(true);
    auto* text = new QPlainTextEdit(exists ? old->text : QString());
    text->setObjectName("noteText");
    text->setAccessibleName("Note, in Markdown");
    text->setPlaceholderText("What you saw or tried, in Markdown. Ctrl+Enter saves.");
    text->setTabChangesFocus(true);
    text->moveCursor(QTextCursor::End);
    auto* pinned = new QCheckBox("&Pin to the report");
    pinned->setObjectName("notePinned");
    pinned->setChecked(!exists || old->pinned);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setShortcut({"Ctrl+Return"});

    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(title);
    if (!anchor.excerpt.isEmpty()) {
        layout->addWidget(excerptView(anchor.excerpt));
    }
    layout->addWidget(text, 1);
    layout->addWidget(pinned);
    layout->addWidget(buttons);
    text->setFocus();

    if (exists) {
        QPushButton* remove = buttons->addButton("&Delete", QDialogButtonBox::ResetRole);
        remove->setObjectName("deleteNote");
        QObject::connect(remove, &QPushButton::clicked, &workspace, [&workspace, anchor, dialog] {
            storeNote(workspace, {.anchor = anchor, .pinned = false});
            dialog->reject();
        });
    }
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &workspace, [&workspace, anchor, text, pinned] {
        storeNote(workspace, {anchor, text->toPlainText().trimmed(), pinned->isChecked()});
    });
    dialog->open();
}

} // namespace oddnode
