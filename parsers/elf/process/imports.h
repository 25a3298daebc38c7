#pragma once

#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/instruction.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

/// A function of another module, and the slot that the dynamic linker puts its address in.
struct Import {
    std::string_view name;
    Address slot = 0;
};

/// What an x86-64 instruction reaches through a slot, itself or by way of the procedure linkage table.
std::optional<Import> importOf(const AddressSpace& space, const Instruction& instruction);

/// Where a stack enters a library that is missing, adds a frame for the function that the caller's own file names.
/// Where it enters a stripped library at a function with no symbol, gives that frame the name.
std::vector<MachineFrame> withImportedFrames(const AddressSpace& space, const std::vector<MachineFrame>& frames);

} // namespace oddnode::elf
