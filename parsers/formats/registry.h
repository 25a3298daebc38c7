#pragma once

#include "parsers/formats/format.h"

namespace oddnode::formats {

struct Format {
    Text name;
    Reader* read = nullptr;
};

/// In the order in which they are tried.
std::span<const Format> registry();

} // namespace oddnode::formats
