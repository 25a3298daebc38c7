#pragma once

#include "parsers/elf/dwarf/die.h"

namespace oddnode::elf {

/// What optimised code records about a call: whom it goes to, and what its arguments were.
struct CallSite {
    Die die;
    Address returnAddress = 0;
    bool isTailCall = false;

    /// None for a call through a pointer.
    [[nodiscard]] Die callee() const;
    /// Whether it names that function, which may be described in another unit.
    [[nodiscard]] bool calls(const Die& function) const;
};

/// Those of a function and of all that was inlined into it.
std::vector<CallSite> callSitesOf(const Die& function);

/// The name that the linker knows a function by.
std::string_view linkageNameOf(const Die& function);

} // namespace oddnode::elf
