#pragma once

#include "models/domain/stack.h"
#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

/// Fills in the signal, outcome, reason and fault of the first thread. A snapshot has none.
void explainFault(const AddressSpace& space, std::span<const MachineFrame> frames, Stack& stack);

} // namespace oddnode::elf
