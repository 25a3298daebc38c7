#pragma once

#include "models/domain/core_inspector.h"
#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

/// The frame's function, or the part of it around the frame's address. Empty when its code is not at hand.
std::vector<CoreInstruction> listingAround(const AddressSpace& space, const MachineFrame& frame);

} // namespace oddnode::elf
