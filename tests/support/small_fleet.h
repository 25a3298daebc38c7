#pragma once

#include <QString>

namespace oddnode::test {

/// Writes gpu01 and on, each with packages.txt and env.txt. They agree, but that gpu07 has an older pmix.
void writeSmallFleet(const QString& folder, int nodes = 8);

} // namespace oddnode::test
