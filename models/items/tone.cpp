#include "models/items/tone.h"

#include <QGuiApplication>
#include <QPalette>

namespace oddnode {

bool isDarkPalette() {
    return QGuiApplication::palette().color(QPalette::Base).lightness() < 128;
}

QColor toneColor(Tone tone) {
    const bool dark = isDarkPalette();
    switch (tone) {
    case Tone::Bad:
        return dark ? QColor(0xff8a80) : QColor(0xb3261e);
    case Tone::Warning:
        return dark ? QColor(0xf2c14e) : QColor(0x8f5f00);
    case Tone::Good:
        return dark ? QColor(0x7fd18b) : QColor(0x1b6e35);
    case Tone::Accent:
        return dark ? QColor(0x82b4ff) : QColor(0x1a5fb4);
    case Tone::Muted:
        break;
    }
    return dark ? QColor(0xa0a6ad) : QColor(0x646b73);
}

QColor toneBackground(Tone tone) {
    QColor tint = tone == Tone::Warning ? QColor(0xf5b400) : toneColor(tone);
    tint.setAlpha(tone == Tone::Warning && !isDarkPalette() ? 56 : 36);
    return tint;
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

} // namespace oddnode
