#pragma once

#include <QString>

namespace oddnode::elf {

enum class Download : std::uint8_t { Executable, DebugInfo };

/// Asks the servers in DEBUGINFOD_URLS. Returns the path of the cached copy, or empty.
QString askDebuginfod(Download what, const QString& buildId);

/// Why no server can be asked, or empty.
QString debuginfodObstacle();

} // namespace oddnode::elf
