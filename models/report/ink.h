#pragma once

#include <QColor>
#include <QFont>

namespace oddnode::report {

/// A report's colours. The defaults are for white paper.
struct Ink {
    QColor text = QColor(0x1d2329);
    QColor muted = QColor(0x5d6670);
    QColor rule = QColor(0xd3d8de);
    QColor panel = QColor(0xf3f5f7);
    QColor accent = QColor(0x1a5fb4);
    QColor alarm = QColor(0xb3261e);
    QColor alarmTint = QColor(0xfcebe9);
    QColor calm = QColor(0x1b6e35);
    QColor calmTint = QColor(0xe8f4eb);
};

/// Measures the same on every screen and printer, and has no ligatures, so that a PDF can be searched.
inline QFont textFont(int pixels, bool bold = false, const char* family = "DejaVu Sans") {
    QFont font(family);
    font.setPixelSize(pixels);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

inline QFont codeFont(int pixels) {
    QFont font = textFont(pixels, false, "DejaVu Sans Mono");
    font.setStyleHint(QFont::Monospace, QFont::PreferNoShaping);
    return font;
}

} // namespace oddnode::report
