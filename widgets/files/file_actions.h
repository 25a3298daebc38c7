#pragma once

#include "widgets/files/diff_table.h"

namespace oddnode {

/// What the admin can do to a file or to its selected lines. Each correction is one undoable edit of the case.
class FileActions {
public:
    FileActions(Workspace& workspace, QWidget* parent) : m_workspace(&workspace), m_parent(parent) {}

    void setFormatNames(const QStringList& names) { m_formats = names; }

    void addNote(const DiffTable::Selection& selection) const;
    /// No lines for the whole file.
    void askToMove(const Evidence& file, std::optional<LineRange> lines) const;
    void askForFormat(const Evidence& file) const;

private:
    Workspace* m_workspace;
    QWidget* m_parent;
    QStringList m_formats;
};

} // namespace oddnode
