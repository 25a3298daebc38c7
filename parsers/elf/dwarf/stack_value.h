#pragma once

#include <cstdint>
#include <optional>

namespace oddnode::elf {

struct BaseType {
    enum class Kind : std::uint8_t { Generic, Signed, Unsigned, Float };

    Kind kind = Kind::Generic;
    std::uint64_t size = 8;
};

/// An entry on the stack of a DWARF expression.
struct StackValue {
    std::uint64_t bits = 0;
    BaseType type;
};

/// These give none for an operation that they do not know, or that has no result.
std::optional<StackValue> applyUnary(unsigned operation, StackValue value);
std::optional<StackValue> applyBinary(unsigned operation, StackValue left, StackValue right);
std::optional<StackValue> convert(StackValue value, BaseType type);

} // namespace oddnode::elf
