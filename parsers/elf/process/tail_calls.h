#pragma once

#include "parsers/elf/dwarf/call_sites.h"
#include "parsers/elf/process/address_space.h"
#include "parsers/elf/process/machine_frame.h"

namespace oddnode::elf {

/// The function that holds the address, before inlining. None without debug information.
Die functionAt(const AddressSpace& space, Address address);

/// The call that a frame is in.
std::optional<CallSite> pendingCall(const AddressSpace& space, const MachineFrame& frame);

/// From a callee's address and its caller's to the return addresses of the jumps between them, outermost first.
using KnownTailCalls = std::map<std::pair<Address, Address>, std::vector<Address>>;

/// Puts back the functions that jumped to their callee, where the debug information leaves only one way from a
/// caller to the next frame.
std::vector<MachineFrame> withTailCalls(const AddressSpace& space, const std::vector<MachineFrame>& frames,
                                        KnownTailCalls& known);

} // namespace oddnode::elf
