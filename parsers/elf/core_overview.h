#pragma once

#include "models/domain/core.h"
#include "models/domain/stack.h"

namespace oddnode::elf {

class OpenCore;

/// What loading needs of a core.
struct CoreOverview {
    CoreSummary summary;
    /// The thread that took the signal is first.
    std::vector<Stack> stacks;
    /// The core has only the first 80 bytes of the command line, and no environment.
    bool lacksStartBlock = false;
    QStringList problems;
};

CoreOverview overviewOf(const OpenCore& core);

} // namespace oddnode::elf
