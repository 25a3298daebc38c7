#pragma once

#include <QColor>

namespace oddnode {

/// What a colour means. Each use also needs a word or a mark, since colour is never the only signal.
enum class Tone : std::uint8_t { Bad, Warning, Good, Accent, Muted };

/// For text, lines and marks, in the current light or dark palette.
QColor toneColor(Tone tone);
/// A tint behind ordinary text.
QColor toneBackground(Tone tone);
bool isDarkPalette();

/// Tooltips guess at markup, so evidence must pass through this to stay text.
QString plainToolTip(const QString& text);

} // namespace oddnode
