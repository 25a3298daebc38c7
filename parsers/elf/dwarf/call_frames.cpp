#include "parsers/elf/dwarf/call_frames.h"

#include <dwarf.h>

namespace oddnode::elf {

namespace {

UnwindRule::Saved savedAt(unsigned number, std::span<const Dwarf_Op> where) {
    if (where.front().atom == DW_OP_call_frame_cfa && where.size() == 1) {
        return {.number = number, .offset = 0};
    }
    if (where.front().atom == DW_OP_call_frame_cfa && where.size() == 2 && where.back().atom == DW_OP_plus_uconst) {
        return {.number = number, .offset = where.back().number};
    }
    return {.number = number, .expression = {where.begin(), where.end()}};
}

} // namespace

std::optional<UnwindRule> findUnwindRule(Dwarf_CFI* table, Address address) {
    Dwarf_Frame* found = nullptr;
    if (table == nullptr || dwarf_cfi_addrframe(table, address, &found) != 0) {
        return std::nullopt;
    }
    const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> frame(found, std::free);
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    const int returnRegister = dwarf_frame_info(found, nullptr, nullptr, nullptr);
    if (returnRegister < 0 || dwarf_frame_cfa(found, &operations, &count) != 0 || count == 0) {
        return std::nullopt;
    }
    UnwindRule rule{.returnRegister = static_cast<unsigned>(returnRegister)};
    if (count == 1 && operations->atom == DW_OP_bregx) {
        rule.baseRegister = operations->number;
        rule.baseOffset = operations->number2;
    } else {
        rule.baseExpression.assign(operations, operations + count);
    }
    for (unsigned number = 0; number < registerCount; ++number) {
        std::array<Dwarf_Op, 3> room{};
        if (dwarf_frame_register(found, static_cast<int>(number), room.data(), &operations, &count) != 0) {
            continue;
        }
        if (count != 0) {
            rule.saved.push_back(savedAt(number, {operations, count}));
        } else if (number == rule.returnRegister) {
            // libdw says "undefined" with an empty expression, and "same value" with none.
            rule.outermost = operations != nullptr;
        }
    }
    return rule;
}

} // namespace oddnode::elf
