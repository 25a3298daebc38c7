#include "parsers/elf/process/imports.h"

namespace oddnode::elf {

namespace {

std::optional<Address> slotOfStub(const AddressSpace& space, Address stub) {
    auto jump = instructionAt(space.machine(), space, stub);
    if (jump && jump->text.startsWith("endbr")) {
        jump = instructionAt(space.machine(), space, stub + jump->size);
    }
    return jump && jump->text.contains("jmp") ? jump->reference : std::nullopt;
}

bool isInMissingFile(const AddressSpace& space, Address address) {
    Module* module = space.moduleAt(address);
    return module != nullptr && space.binaryOf(module) == nullptr;
}

/// A stripped libc has no symbols for the variants of its string functions that it picks for each CPU.
bool isUnnamedCallee(const AddressSpace& space, const MachineFrame& callee, const MachineFrame& caller) {
    return !callee.isSignalFrame && !caller.isSignalFrame && !caller.interrupted &&
           space.moduleAt(callee.location()) != space.moduleAt(caller.location()) &&
           space.describe(callee.location()).back().function.isEmpty();
}

} // namespace

std::optional<Import> importOf(const AddressSpace& space, const Instruction& instruction) {
    const auto slot = instruction.destination ? slotOfStub(space, *instruction.destination) : instruction.reference;
    Module* module = slot ? space.moduleAt(*slot) : nullptr;
    Binary* binary = space.binaryOf(module);
    const std::string_view name = !slot || binary == nullptr ? "" : binary->symbols().importAt(*slot - module->bias);
    return name.empty() ? std::nullopt : std::optional(Import{name, slot.value_or(0)});
}

std::vector<MachineFrame> withImportedFrames(const AddressSpace& space, const std::vector<MachineFrame>& frames) {
    std::vector<MachineFrame> result;
    for (const MachineFrame& frame : frames) {
        const bool leavesMissing = frame.guessed && isInMissingFile(space, result.back().location());
        const bool leavesUnnamed = !frame.guessed && !result.empty() && isUnnamedCallee(space, result.back(), frame);
        const auto call = leavesMissing || leavesUnnamed ? callBefore(space.machine(), space, frame.pc) : std::nullopt;
        const auto import = call ? importOf(space, *call) : std::nullopt;
        const Address entry = import ? space.word(import->slot).value_or(0) : 0;
        if (import && leavesUnnamed && space.moduleAt(entry) == space.moduleAt(result.back().location())) {
            result.back().importedAs = import->name;
        } else if (import && leavesMissing && isInMissingFile(space, entry)) {
            MachineFrame& entered = result.emplace_back(MachineFrame{
                .pc = entry, .sp = frame.sp, .interrupted = true, .guessed = true, .importedAs = import->name});
            entered.registers.set(space.machine().sp, frame.sp);
        }
        result.push_back(frame);
    }
    return result;
}

} // namespace oddnode::elf
