#pragma once

#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

/// Why a thread called abort: glibc's own message, the failed assertion or the uncaught exception. Empty if unknown.
QString abortReason(const AddressSpace& space, std::span<const MachineFrame> frames);

} // namespace oddnode::elf
