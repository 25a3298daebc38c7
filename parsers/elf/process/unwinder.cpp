#include "parsers/elf/process/unwinder.h"

#include "parsers/elf/dwarf/expression.h"
#include "parsers/elf/process/frame_folder.h"
#include "parsers/elf/process/imports.h"
#include "parsers/elf/process/stack_search.h"

namespace oddnode::elf {

namespace {

/// Enough to name a thread's place even when a deeper one has used up the steps.
constexpr std::uint64_t leastSteps = 64;
constexpr int mostSignalFrames = 10'000;

Registers preservedOf(const Machine& machine, const Registers& registers) {
    Registers kept;
    for (const unsigned number : machine.preserved) {
        kept.set(number, registers.get(number));
    }
    return kept;
}

std::optional<Registers> callerByRule(const AddressSpace& space, MachineFrame& frame, const UnwindRule& rule) {
    const Machine& machine = space.machine();
    if (!rule.baseExpression.empty()) {
        frame.frameAddress = evaluate(rule.baseExpression, {space, frame.registers, std::nullopt}).asNumber();
    } else if (const auto base = frame.registers.get(rule.baseRegister)) {
        frame.frameAddress = *base + rule.baseOffset;
    }
    if (!frame.frameAddress || rule.outermost) {
        return std::nullopt;
    }
    const Address frameAddress = *frame.frameAddress;
    Registers caller = preservedOf(machine, frame.registers);
    caller.set(machine.sp, frameAddress);
    auto returnAddress = machine.isArm ? frame.registers.get(rule.returnRegister) : std::nullopt;
    for (const UnwindRule::Saved& saved : rule.saved) {
        const auto value =
            saved.offset
                ? space.word(frameAddress + *saved.offset)
                : evaluate(saved.expression, {space, frame.registers, frameAddress}).readNumber(space, wordSize);
        if (saved.number == rule.returnRegister) {
            returnAddress = value;
        } else {
            caller.set(saved.number, value);
        }
    }
    caller.set(machine.pc, returnAddress);
    return caller;
}

/// After a call through a bad pointer, the callee has not touched the stack or the link register.
Registers callerOfBadCall(const AddressSpace& space, const MachineFrame& frame) {
    const Machine& machine = space.machine();
    Registers caller = preservedOf(machine, frame.registers);
    caller.set(machine.pc, machine.isArm ? frame.registers.get(machine.returnAddress) : space.word(frame.sp));
    caller.set(machine.sp, frame.sp + (machine.isArm ? 0 : wordSize));
    return caller;
}

std::optional<MachineFrame> frameOf(const Machine& machine, const std::optional<Registers>& registers) {
    const auto pc = registers ? registers->get(machine.pc) : std::nullopt;
    const auto sp = registers ? registers->get(machine.sp) : std::nullopt;
    if (!registers || !pc || !sp) {
        return std::nullopt;
    }
    MachineFrame frame{*registers, machine.codeAddress(*pc), *sp};
    frame.registers.set(machine.pc, frame.pc);
    return frame;
}

/// Also fills in what this finds out about the frame itself.
std::optional<MachineFrame> callerOf(const AddressSpace& space, MachineFrame& frame) {
    const Machine& machine = space.machine();
    if (isSignalReturn(space, frame.pc, frame.sp)) {
        frame.isSignalFrame = true;
        const std::string saved = space.read(frame.sp + machine.signalRegistersOffset, registerCount * wordSize);
        auto caller = frameOf(machine, unpackRegisters(saved, machine.signalOrder));
        if (caller) {
            caller->interrupted = true;
        }
        return caller;
    }
    std::optional<MachineFrame> caller;
    bool guessed = false;
    if (const UnwindRule* rule = space.unwindRule(frame.location())) {
        caller = frameOf(machine, callerByRule(space, frame, *rule));
    } else if (frame.interrupted && !space.isCode(frame.pc)) {
        caller = frameOf(machine, callerOfBadCall(space, frame));
        caller = caller && space.isCode(caller->pc) ? caller : std::nullopt;
    } else if (space.isCode(frame.location())) {
        caller = frameOf(machine, searchForCaller(space, frame));
        guessed = true;
    }
    const bool advances = caller && (caller->sp > frame.sp || (caller->sp == frame.sp && frame.interrupted));
    if (!caller || !advances || caller->pc == 0) {
        return std::nullopt;
    }
    caller->guessed = guessed;
    return caller;
}

} // namespace

Backtrace Unwinder::unwind(const Registers& registers) {
    const AddressSpace& space = *m_space;
    FrameFolder folder([&](const MachineFrame& frame) { return space.describe(frame.location()).size(); });
    std::optional<MachineFrame> frame = frameOf(space.machine(), registers);
    if (frame) {
        frame->interrupted = true;
    }
    m_stepsLeft = std::max(m_stepsLeft, leastSteps);
    for (int signalFrames = 0; frame && m_stepsLeft > 0 && signalFrames < mostSignalFrames; --m_stepsLeft) {
        const std::optional<MachineFrame> caller = callerOf(space, *frame);
        signalFrames += frame->isSignalFrame ? 1 : 0;
        folder.add(*frame);
        frame = caller;
    }
    return {withImportedFrames(space, withTailCalls(space, folder.finish(), m_tailCalls)), frame.has_value()};
}

} // namespace oddnode::elf
