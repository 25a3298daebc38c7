#pragma once

#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

struct Backtrace {
    /// Innermost first, with recursion folded.
    std::vector<MachineFrame> frames;
    /// It ran out of steps before the stack ended.
    bool givenUp = false;
};

/// Takes each frame from `steps`, which the threads of a core share.
Backtrace unwind(const AddressSpace& space, const Registers& registers, std::uint64_t& steps);

} // namespace oddnode::elf
