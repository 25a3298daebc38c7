#pragma once

#include "models/domain/core_inspector.h"
#include "parsers/elf/values/value.h"

namespace oddnode::elf {

/// One line, much as gdb prints it. What does not fit ends in "...".
QString valueText(const Value& value);

CoreValue describeValue(const Value& value);

} // namespace oddnode::elf
