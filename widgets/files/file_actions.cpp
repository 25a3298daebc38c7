#include "widgets/files/file_actions.h"

#include "widgets/common/prompts.h"

namespace oddnode {
namespace {

constexpr qsizetype longestExcerpt = 4000;
constexpr const char* byContent = "(by content)";

QString describeLines(const QString& file, std::optional<LineRange> lines) {
    if (!lines) {
        return file;
    }
    return (lines->first == lines->last ? QString("line %1").arg(lines->first.value)
                                        : QString("lines %1 to %2").arg(lines->first.value).arg(lines->last.value)) +
           " of " + file;
}

} // namespace

void FileActions::addNote(const DiffTable::Selection& selection) const {
    Anchor anchor{.kind = Anchor::Kind::Lines,
                  .node = m_workspace->analysis()->incident->node(selection.first.node).name,
                  .file = selection.first.file(),
                  .lines = selection.lines,
                  .title = describeLines(selection.first.file(), selection.lines),
                  .excerpt = selection.text.left(longestExcerpt)};
    // One line inside a noted range means that note.
    for (const Annotation& note : m_workspace->currentCase().annotations) {
        if (note.anchor.kind == anchor.kind && note.anchor.file == anchor.file &&
            selection.lines.first == selection.lines.last && note.anchor.lines.contains(selection.lines.first)) {
            anchor = note.anchor;
        }
    }
    emit m_workspace->annotationRequested(anchor);
}

void FileActions::askToMove(const Evidence& file, std::optional<LineRange> lines) const {
    Question question{.title = "Move to Another Node",
                      .prompt =
                          "Which node gave " + describeLines(file.file(), lines) + "? A new name makes a new node."};
    for (const Node& node : m_workspace->analysis()->incident->nodes) {
        question.suggestions << node.name;
    }
    askText(m_parent, question, [workspace = m_workspace, name = file.file(), lines](const QString& node) {
        Case edited = workspace->currentCase();
        std::erase_if(edited.edits.moves, [&](const auto& move) { return move.file == name && move.lines == lines; });
        edited.edits.moves.push_back({name, lines, node});
        emit workspace->editRequested("Move " + describeLines(name, lines) + " to " + node, edited);
    });
}

void FileActions::askForFormat(const Evidence& file) const {
    const std::map<QString, QString>& chosen = m_workspace->currentCase().edits.formats;
    const auto current = chosen.find(file.file());
    const Question question{.title = "Choose a Format",
                            .prompt = "Read " + file.file() + " as:",
                            .initial = current == chosen.end() ? byContent : current->second,
                            .suggestions = QStringList{byContent} + m_formats};
    askText(m_parent, question, [*this, name = file.file()](const QString& format) {
        Case edited = m_workspace->currentCase();
        if (m_formats.contains(format)) {
            edited.edits.formats[name] = format;
        } else if (format == byContent) {
            edited.edits.formats.erase(name);
        } else {
            showMessage(m_parent, QMessageBox::Warning, "Choose a Format",
                        "There is no format called “" + format + "”. Choose one from the list.");
            return;
        }
        emit m_workspace->editRequested("Read " + name + " as " + format, edited);
    });
}

} // namespace oddnode
