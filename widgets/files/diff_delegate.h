#pragma once

#include "models/domain/case.h"
#include "models/items/files/diff_model.h"
#include "widgets/files/syntax.h"

#include <QStyledItemDelegate>

namespace oddnode {

/// Paints a line of a DiffModel: its number, a sign for how it changed, syntax colours and changed words.
class DiffDelegate : public QStyledItemDelegate {
public:
    DiffDelegate(const DiffModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(&model) {}

    /// For each side, the colours of each line of its window.
    void setColours(std::vector<std::vector<LineFormats>> colours) { m_colours = std::move(colours); }
    void setNotes(std::vector<Annotation> notes) { m_notes = std::move(notes); }
    /// How many characters are scrolled out of view on the left.
    void setFirstCharacter(int character) { m_firstCharacter = character; }

    /// In characters.
    [[nodiscard]] int gutterWidth() const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    [[nodiscard]] bool hasNote(const Evidence& line) const;

    const DiffModel* m_model;
    std::vector<std::vector<LineFormats>> m_colours;
    std::vector<Annotation> m_notes;
    int m_firstCharacter = 0;
};

} // namespace oddnode
