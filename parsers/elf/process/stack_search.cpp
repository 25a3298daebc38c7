#include "parsers/elf/process/stack_search.h"

#include "parsers/elf/process/instruction.h"

namespace oddnode::elf {

namespace {

constexpr std::size_t mostWords = 4096;

/// The kernel's ucontext on x86-64: a few flags, no link, and the selector of 64-bit user code.
bool looksLikeSignalContext(const Memory& memory, Address context) {
    constexpr std::uint64_t selectorOffset = 184;
    constexpr std::uint16_t userCode = 0x33;
    return memory.get<std::uint16_t>(context + selectorOffset) == userCode && memory.word(context).value_or(8) < 8 &&
           memory.word(context + wordSize) == 0;
}

bool holdsCodeAt(const AddressSpace& space, Address address) {
    return space.get<char>(address).has_value();
}

/// The stack is littered with the return addresses of calls that have ended. Most of those stayed in their module.
bool followsCallOut(const AddressSpace& space, Address address) {
    const auto call = space.isCode(address) ? callBefore(space.machine(), space, address) : std::nullopt;
    if (!call || space.unwindRule(address - 1) == nullptr) {
        return false;
    }
    if (!call->destination) {
        return true;
    }
    const Module* module = space.moduleAt(address);
    return module->code && std::ranges::any_of(module->code->sections(), [&](const ElfFile::Section& section) {
               return section.name.starts_with(".plt") &&
                      *call->destination - module->bias - section.header.sh_addr < section.header.sh_size;
           });
}

bool isFrameRecord(const AddressSpace& space, Address record, Address lowest) {
    constexpr std::uint64_t largestFrame = 8 << 20;
    const auto returnAddress = record - lowest < largestFrame ? space.word(record + wordSize) : std::nullopt;
    if (!returnAddress || record % wordSize != 0) {
        return false;
    }
    const Address pc = space.machine().codeAddress(*returnAddress);
    return space.isCode(pc) && (!holdsCodeAt(space, pc) || callBefore(space.machine(), space, pc) ||
                                isSignalReturn(space, pc, record + (2 * wordSize)));
}

Registers registersOf(const Machine& machine, Address pc, Address sp, std::optional<Address> fp) {
    Registers registers;
    registers.set(machine.pc, pc);
    registers.set(machine.sp, sp);
    registers.set(machine.fp, fp);
    return registers;
}

/// The caller's frame pointer is still in its register, or was saved in one of the words that were passed over.
std::optional<Address> framePointerAmong(const AddressSpace& space, std::vector<Address> candidates, Address sp) {
    std::ranges::sort(candidates);
    const auto found = std::ranges::find_if(candidates, [&](Address one) { return isFrameRecord(space, one, sp); });
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

std::optional<Registers> followFramePointer(const AddressSpace& space, Address record) {
    const Machine& machine = space.machine();
    const Address pc = machine.codeAddress(space.word(record + wordSize).value_or(0));
    const auto fp = space.word(record);
    Address sp = record + (2 * wordSize);
    // On AArch64 a record need not be at the top of its frame, but the caller's rule says where its own is.
    if (const UnwindRule* rule = machine.isArm ? space.unwindRule(pc - 1) : nullptr) {
        const auto saved = std::ranges::find(rule->saved, machine.fp, &UnwindRule::Saved::number);
        if (fp && saved != rule->saved.end() && rule->baseRegister == machine.sp) {
            sp = *fp - saved->offset.value_or(0) - rule->baseOffset;
        }
    }
    return registersOf(machine, pc, sp, fp);
}

std::optional<Registers> scanStack(const AddressSpace& space, const MachineFrame& frame, Address end) {
    std::vector<Address> passed{frame.registers.get(space.machine().fp).value_or(0)};
    Address above = frame.sp;
    for (const Address word : space.words(frame.sp, std::min(mostWords, (end - frame.sp) / wordSize))) {
        above += wordSize;
        if (space.isCode(word) && (followsCallOut(space, word) || isSignalReturn(space, word, above))) {
            const auto fp = framePointerAmong(space, passed, above);
            const UnwindRule* rule = space.unwindRule(word - 1);
            if (fp || rule == nullptr || rule->baseRegister != space.machine().fp) {
                return registersOf(space.machine(), word, above, fp);
            }
        }
        passed.push_back(word);
    }
    return std::nullopt;
}

} // namespace

bool isSignalReturn(const AddressSpace& space, Address pc, Address sp) {
    const std::string_view trampoline = space.machine().signalTrampoline;
    std::array<char, 16> room{};
    const std::string_view code(room.data(), space.readInto(pc, std::span(room).first(trampoline.size())));
    return code.empty() ? !space.machine().isArm && space.isCode(pc) && looksLikeSignalContext(space, sp)
                        : code == trampoline;
}

std::optional<Registers> searchForCaller(const AddressSpace& space, const MachineFrame& frame) {
    const Machine& machine = space.machine();
    const auto fp = frame.registers.get(machine.fp);
    const Address record = fp && isFrameRecord(space, *fp, frame.sp) ? *fp : 0;
    if (machine.isArm) {
        const Address link = machine.codeAddress(frame.registers.get(machine.returnAddress).value_or(0));
        const bool isSaved = record != 0 && machine.codeAddress(space.word(record + wordSize).value_or(0)) == link;
        if (frame.interrupted && !isSaved && followsCallOut(space, link)) {
            return registersOf(machine, link, frame.sp, fp);
        }
        return record == 0 ? std::nullopt : followFramePointer(space, record);
    }
    // Libraries are built without frame pointers far more often than programs are.
    const Module* module = space.moduleAt(frame.location());
    const bool trustRecord = record != 0 && (module == nullptr || module->isProgram);
    const auto found = trustRecord ? std::nullopt : scanStack(space, frame, record == 0 ? UINT64_MAX : record + 16);
    return found || record == 0 ? found : followFramePointer(space, record);
}

} // namespace oddnode::elf
