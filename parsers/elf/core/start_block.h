#pragma once

#include "parsers/elf/core/core_image.h"

namespace oddnode::elf {

/// What the kernel put on the first thread's stack when the program started.
struct StartBlock {
    std::vector<std::string> arguments;
    /// Each is NAME=value.
    std::vector<std::string> environment;
};

/// None when that part of the stack is not in the core.
std::optional<StartBlock> readStartBlock(const CoreImage& core);

} // namespace oddnode::elf
