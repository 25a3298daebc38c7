#pragma once

#include "parsers/elf/machine.h"

#include <elfutils/libdw.h>

#include <memory>

namespace oddnode::elf {

using CallFrames = std::unique_ptr<Dwarf_CFI, decltype(&dwarf_cfi_end)>;

/// How to get from the registers at one address to those of its caller.
struct UnwindRule {
    struct Saved {
        unsigned number = 0;
        /// From the frame address, when it is simply stored there. Otherwise the expression says where.
        std::optional<std::uint64_t> offset;
        std::vector<Dwarf_Op> expression;
    };

    /// The frame address is a register plus an offset, unless there is an expression for it.
    std::uint64_t baseRegister = 0;
    std::uint64_t baseOffset = 0;
    std::vector<Dwarf_Op> baseExpression;
    std::vector<Saved> saved;
    unsigned returnRegister = 0;
    /// It has no caller.
    bool outermost = false;
};

std::optional<UnwindRule> findUnwindRule(Dwarf_CFI* table, Address address);

} // namespace oddnode::elf
