#include "parsers/elf/process/listing.h"

#include "parsers/elf/process/imports.h"

namespace oddnode::elf {

namespace {

constexpr std::size_t shownEachWay = 200;
constexpr std::uint64_t furthestStart = 256 << 10;
constexpr std::uint64_t unknownLength = 96;

/// x86 code can only be read forwards. Without a symbol, this takes the earliest start that lands on the frame.
Address startOf(const AddressSpace& space, const MachineFrame& frame) {
    for (Address start = frame.pc - unknownLength; start < frame.pc; start += space.machine().isArm ? 4 : 1) {
        Address at = start;
        while (const auto instruction = at < frame.pc ? instructionAt(space.machine(), space, at) : std::nullopt) {
            at += instruction->size;
        }
        if (at == frame.pc) {
            return start;
        }
    }
    return frame.pc;
}

QString targetOf(const AddressSpace& space, const Instruction& instruction) {
    const auto address = instruction.destination ? instruction.destination : instruction.reference;
    if (!address) {
        return {};
    }
    if (QString label = space.label(*address); !label.isEmpty()) {
        return label;
    }
    const auto import = importOf(space, instruction);
    return import ? functionName(import->name) : QString();
}

} // namespace

std::vector<CoreInstruction> listingAround(const AddressSpace& space, const MachineFrame& frame) {
    auto symbol = space.symbolAt(frame.location());
    symbol = symbol && frame.pc - symbol->start < furthestStart ? symbol : std::nullopt;
    const Address end = symbol ? symbol->end : frame.pc + unknownLength;
    std::vector<Instruction> instructions;
    std::size_t before = 0;
    for (Address at = symbol ? symbol->start : startOf(space, frame);
         at < end && instructions.size() < before + shownEachWay && space.get<char>(at);) {
        const Instruction unknown{at, space.machine().isArm ? 4U : 1U, "(bad)"};
        instructions.push_back(instructionAt(space.machine(), space, at).value_or(unknown));
        before += at < frame.pc ? 1 : 0;
        at += instructions.back().size;
    }
    Module* module = space.moduleAt(frame.location());
    DebugInfo* info = space.debugInfoOf(module);
    std::vector<CoreInstruction> listing;
    for (const Instruction& one : instructions | std::views::drop(before - std::min(before, shownEachWay))) {
        listing.push_back({one.address, symbol ? std::optional(one.address - symbol->start) : std::nullopt, one.text,
                           targetOf(space, one),
                           info == nullptr ? std::nullopt : info->lineAt(one.address - module->bias),
                           frame.location() - one.address < one.size});
    }
    return listing;
}

} // namespace oddnode::elf
