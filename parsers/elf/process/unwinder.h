#pragma once

#include "parsers/elf/process/tail_calls.h"

namespace oddnode::elf {

struct Backtrace {
    /// Innermost first, with recursion folded.
    std::vector<MachineFrame> frames;
    /// It ran out of steps before the stack ended.
    bool givenUp = false;
};

/// Unwinds the threads of one core, which share a limit on the work.
class Unwinder {
public:
    explicit Unwinder(const AddressSpace& space) : m_space(&space) {}

    Backtrace unwind(const Registers& registers);

private:
    const AddressSpace* m_space;
    std::uint64_t m_stepsLeft = 20'000'000;
    KnownTailCalls m_tailCalls;
};

} // namespace oddnode::elf
