#pragma once

#include "parsers/formats/format.h"

namespace oddnode::formats {

/// Adds the arguments of ./configure as options, in any order.
void addConfigureOptions(const Input& input, Output& output, std::span<const std::string> arguments, LineNumber line);

} // namespace oddnode::formats
