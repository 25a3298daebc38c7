#include "parsers/elf/dwarf/stack_value.h"

#include "parsers/elf/memory.h"

#include <dwarf.h>

#include <bit>
#include <cmath>

namespace oddnode::elf {

namespace {

using Kind = BaseType::Kind;

double realOf(StackValue value) {
    return value.type.size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(value.bits))
                                            : std::bit_cast<double>(value.bits);
}

StackValue fromReal(double real, BaseType type) {
    return {type.size == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(real))
                                       : std::bit_cast<std::uint64_t>(real),
            type};
}

StackValue fromInteger(std::uint64_t bits, BaseType type) {
    if (type.size >= wordSize) {
        return {bits, type};
    }
    const std::uint64_t width = type.size * 8;
    return {type.kind == Kind::Signed ? static_cast<std::uint64_t>(signExtend(bits, width))
                                      : bits & ((std::uint64_t{1} << width) - 1),
            type};
}

template <typename T>
std::optional<bool> compare(unsigned operation, T left, T right) {
    switch (operation) {
    case DW_OP_eq:
        return left == right;
    case DW_OP_ne:
        return left != right;
    case DW_OP_lt:
        return left < right;
    case DW_OP_le:
        return left <= right;
    case DW_OP_gt:
        return left > right;
    case DW_OP_ge:
        return left >= right;
    default:
        return std::nullopt;
    }
}

std::optional<bool> compareValues(unsigned operation, StackValue left, StackValue right) {
    if (left.type.kind == Kind::Float) {
        return compare(operation, realOf(left), realOf(right));
    }
    return left.type.kind == Kind::Unsigned ? compare(operation, left.bits, right.bits)
                                            : compare(operation, signExtend(left.bits, 64), signExtend(right.bits, 64));
}

template <typename T>
std::optional<T> arithmetic(unsigned operation, T left, T right) {
    switch (operation) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_div:
        return right == 0 ? std::nullopt : std::optional(left / right);
    default:
        return std::nullopt;
    }
}

std::optional<std::uint64_t> signedDivision(unsigned operation, std::int64_t left, std::int64_t right) {
    if (right == 0 || (right == -1 && left == INT64_MIN)) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(operation == DW_OP_div ? left / right : left % right);
}

std::optional<std::uint64_t> integerResult(unsigned operation, std::uint64_t left, std::uint64_t right, Kind kind) {
    if ((operation == DW_OP_div && kind != Kind::Unsigned) || (operation == DW_OP_mod && kind == Kind::Signed)) {
        return signedDivision(operation, signExtend(left, 64), signExtend(right, 64));
    }
    switch (operation) {
    case DW_OP_mod:
        return right == 0 ? std::nullopt : std::optional(left % right);
    case DW_OP_and:
        return left & right;
    case DW_OP_or:
        return left | right;
    case DW_OP_xor:
        return left ^ right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_shr:
        return right < 64 ? left >> right : 0;
    case DW_OP_shra:
        return static_cast<std::uint64_t>(signExtend(left, 64) >> std::min<std::uint64_t>(right, 63));
    default:
        return arithmetic(operation, left, right);
    }
}

} // namespace

std::optional<StackValue> applyUnary(unsigned operation, StackValue value) {
    if (value.type.kind == Kind::Float) {
        return fromReal(operation == DW_OP_abs ? std::abs(realOf(value)) : -realOf(value), value.type);
    }
    if (operation == DW_OP_not) {
        return fromInteger(~value.bits, value.type);
    }
    const bool negate = operation == DW_OP_neg || (value.type.kind != Kind::Unsigned && signExtend(value.bits, 64) < 0);
    return fromInteger(negate ? 0 - value.bits : value.bits, value.type);
}

std::optional<StackValue> applyBinary(unsigned operation, StackValue left, StackValue right) {
    if (const auto truth = compareValues(operation, left, right)) {
        return StackValue{*truth ? 1U : 0U, {}};
    }
    if (left.type.kind == Kind::Float) {
        const auto real = arithmetic(operation, realOf(left), realOf(right));
        return real ? std::optional(fromReal(*real, left.type)) : std::nullopt;
    }
    const auto bits = integerResult(operation, left.bits, right.bits, left.type.kind);
    return bits ? std::optional(fromInteger(*bits, left.type)) : std::nullopt;
}

std::optional<StackValue> convert(StackValue value, BaseType type) {
    if (value.type.kind != Kind::Float) {
        const std::uint64_t bits = fromInteger(value.bits, value.type).bits;
        const double real =
            value.type.kind == Kind::Signed ? static_cast<double>(signExtend(bits, 64)) : static_cast<double>(bits);
        return type.kind == Kind::Float ? fromReal(real, type) : fromInteger(bits, type);
    }
    const double real = realOf(value);
    if (type.kind == Kind::Float) {
        return fromReal(real, type);
    }
    return std::abs(real) < 0x1p63
               ? std::optional(fromInteger(static_cast<std::uint64_t>(static_cast<std::int64_t>(real)), type))
               : std::nullopt;
}

} // namespace oddnode::elf
