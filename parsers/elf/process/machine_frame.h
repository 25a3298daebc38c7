#pragma once

#include "parsers/elf/machine.h"

namespace oddnode::elf {

/// A frame as the processor has it. Inlining makes several frames of the source out of one.
struct MachineFrame {
    Registers registers;
    Address pc = 0;
    Address sp = 0;
    /// The canonical frame address, which is the caller's stack pointer.
    std::optional<Address> frameAddress;
    /// It was stopped at `pc`. Any other frame is in a call, and `pc` is the instruction after that.
    bool interrupted = false;
    bool isSignalFrame = false;
    /// Found by searching the stack.
    bool guessed = false;

    /// How many frames of the source were left out after this one.
    std::uint64_t foldedAfter = 0;
    /// In a missing library, the name that its caller knows it by. `pc` is then only the function's start.
    std::string_view importedAs;

    /// An address inside the instruction that it is at.
    [[nodiscard]] Address location() const { return interrupted || isSignalFrame ? pc : pc - 1; }
};

} // namespace oddnode::elf
