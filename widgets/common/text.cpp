#include "widgets/common/text.h"

#include <QApplication>
#include <QFontDatabase>

namespace oddnode {
namespace {

/// A wrapping QLabel asks for the width of its longest word, and a path or mangled name can be wider than the screen.
class NarrowLabel : public QLabel {
public:
    [[nodiscard]] QSize minimumSizeHint() const override {
        return QLabel::minimumSizeHint().boundedTo({80, QWIDGETSIZE_MAX});
    }
};

} // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new NarrowLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(text);
    return label;
}

QLabel* mutedLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    label->setWordWrap(false);
    return label;
}

QFont scaledFont(QFont font, double factor) {
    font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
    return font;
}

QFont fixedFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    if (const double size = QApplication::font().pointSizeF(); size > 0) {
        font.setPointSizeF(size);
    }
    return font;
}

} // namespace oddnode
