#pragma once

#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

/// Whether `pc` is the trampoline that a signal handler returns to.
bool isSignalReturn(const AddressSpace& space, Address pc, Address sp);

/// The likeliest caller of a frame that nothing describes, as when its library is missing: a return address on the
/// stack that follows a call out of its own module, or else the next link of the frame pointers.
std::optional<Registers> searchForCaller(const AddressSpace& space, const MachineFrame& frame);

} // namespace oddnode::elf
