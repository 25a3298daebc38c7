#pragma once

#include <cstdint>

namespace oddnode {

enum class Theme : std::uint8_t { System, Light, Dark };

/// The one that the admin chose last.
Theme chosenTheme();
void applyTheme(Theme theme);
/// Applies it, and remembers it.
void chooseTheme(Theme theme);

} // namespace oddnode
