#include "app/window/theme.h"

#include "app/session/preferences.h"
#include "app/window/own_style.h"
#include "models/items/tone.h"

#include <QApplication>
#include <QStyle>
#include <QToolTip>

namespace oddnode {
namespace {

struct Colors {
    QColor window, base, alternate, button, text, disabled, selection;
};

QPalette paletteOf(const Colors& colors) {
    QPalette palette(colors.button, colors.window);
    palette.setColor(QPalette::Base, colors.base);
    palette.setColor(QPalette::ToolTipBase, colors.base);
    palette.setColor(QPalette::AlternateBase, colors.alternate);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::Mid, colors.disabled);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.disabled);
    }
    return palette;
}

/// The selection is soft, so that the colours of marks and differences can still be read on it.
QPalette ownPalette(bool dark) {
    return dark ? paletteOf({0x2a2d32, 0x1d1f23, 0x24272b, 0x353940, 0xe3e5e8, 0x72777f, 0x27446b})
                : paletteOf({0xf1f2f4, 0xffffff, 0xf6f7f9, 0xf4f5f7, 0x1d2126, 0xa3a8af, 0xc3dafb});
}

} // namespace

Theme chosenTheme() {
    const int stored = preference("theme").toInt();
    return stored >= 0 && stored <= static_cast<int>(Theme::Dark) ? static_cast<Theme>(stored) : Theme::System;
}

void applyTheme(Theme theme) {
    static const QPalette desktop = QApplication::palette();
    static const QString desktopStyle = QApplication::style()->name();
    // Without a desktop to follow, as over ssh -X, Qt offers only its stock grey.
    static const bool hasDesktop = desktop.color(QPalette::Window) != QColor(0xefefef);

    const bool follow = theme == Theme::System && hasDesktop;
    const bool hasOwnStyle = dynamic_cast<OwnStyle*>(QApplication::style()) != nullptr;
    if (follow && hasOwnStyle) {
        QApplication::setStyle(desktopStyle);
    } else if (!follow && !hasOwnStyle) {
        QApplication::setStyle(new OwnStyle);
    }
    QPalette palette = follow ? desktop : ownPalette(theme == Theme::Dark);
    // The tones depend on the palette, so it is set once before they are known and once with them.
    QApplication::setPalette(palette);
    palette.setColor(QPalette::PlaceholderText, toneColor(Tone::Muted));
    palette.setColor(QPalette::Link, toneColor(Tone::Accent));
    palette.setColor(QPalette::LinkVisited, toneColor(Tone::Accent));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void chooseTheme(Theme theme) {
    setPreference("theme", static_cast<int>(theme));
    applyTheme(theme);
}

} // namespace oddnode
