#pragma once

#include "parsers/formats/shapes/words.h"

namespace oddnode::formats {

/// Made for a container or a virtual machine, and gone after it.
inline bool isTransientInterface(Text name) {
    return isOneOf(name, "veth* cali* tap* lxc* vnet* br-* docker* cni*");
}

} // namespace oddnode::formats
