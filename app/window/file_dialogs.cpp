#include "app/window/file_dialogs.h"

#include "app/session/preferences.h"

#include <QFileDialog>

namespace oddnode {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const PathsChosen& chosen) {
    auto* dialog = new QFileDialog(parent, title, preference("folder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [chosen](const QStringList& paths) {
        if (!paths.isEmpty()) {
            setPreference("folder", QFileInfo(paths.front()).absolutePath());
            chosen(paths);
        }
    });
    return dialog;
}

PathsChosen firstOf(const PathChosen& chosen) {
    return [chosen](const QStringList& paths) { chosen(paths.front()); };
}

} // namespace

void chooseFiles(QWidget* parent, const QString& title, const PathsChosen& chosen) {
    makeDialog(parent, title, QFileDialog::ExistingFiles, chosen)->open();
}

void chooseFile(QWidget* parent, const QString& title, const QString& filter, const PathChosen& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, QFileDialog::ExistingFile, firstOf(chosen));
    dialog->setNameFilter(filter);
    dialog->open();
}

void chooseFolder(QWidget* parent, const QString& title, const PathChosen& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, QFileDialog::Directory, firstOf(chosen));
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void chooseNewFile(QWidget* parent, const QString& title, const QString& name, const QString& suffix,
                   const PathChosen& chosen) {
    QFileDialog* dialog = makeDialog(parent, title, QFileDialog::AnyFile, firstOf(chosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter("*" + suffix);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(name + suffix);
    dialog->open();
}

} // namespace oddnode
