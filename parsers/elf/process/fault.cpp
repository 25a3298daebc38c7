#include "parsers/elf/process/fault.h"

#include "parsers/elf/process/abort_reason.h"
#include "parsers/elf/process/instruction.h"

#include <csignal>

namespace oddnode::elf {

namespace {

using Access = MemoryFault::Access;

/// The signals that end a process with a core. A debugger's snapshot carries some other, or none.
constexpr std::array<std::pair<int, const char*>, 10> fatalSignals{{{SIGQUIT, "SIGQUIT"},
                                                                    {SIGILL, "SIGILL"},
                                                                    {SIGTRAP, "SIGTRAP"},
                                                                    {SIGABRT, "SIGABRT"},
                                                                    {SIGBUS, "SIGBUS"},
                                                                    {SIGFPE, "SIGFPE"},
                                                                    {SIGSEGV, "SIGSEGV"},
                                                                    {SIGXCPU, "SIGXCPU"},
                                                                    {SIGXFSZ, "SIGXFSZ"},
                                                                    {SIGSYS, "SIGSYS"}}};

QString addressText(Address address) {
    return "address " + (address == 0 ? "0" : hex(address));
}

QString arithmeticReason(int code) {
    static const QStringList reasons{"arithmetic error",
                                     "integer division by zero",
                                     "integer overflow",
                                     "floating-point division by zero",
                                     "floating-point overflow",
                                     "floating-point underflow",
                                     "inexact floating-point result",
                                     "invalid floating-point operation"};
    return reasons.value(code, reasons.front());
}

/// Explains a fault of the instruction that one frame was stopped at.
class Explainer {
public:
    Explainer(const AddressSpace& space, const MachineFrame& frame, Stack& stack)
        : m_space(&space), m_frame(&frame), m_stack(&stack),
          m_instruction(instructionAt(space.machine(), space, frame.pc)) {}

    /// The processor reports no address for one that could never be valid, or that is misaligned.
    void memoryFault(std::optional<Address> reported) const {
        if (reported == m_frame->pc) {
            badJump();
            return;
        }
        const MemoryOperand* operand = operandAt(reported);
        const auto address = reported || operand == nullptr ? reported : operand->addressWith(m_frame->registers);
        // A return or a call can reach its operand, and still fault on where that leads.
        if (!reported && returnsOrCalls() && (!address || m_space->word(*address))) {
            m_stack->reason = "jump to an invalid address";
            return;
        }
        if (!address) {
            m_stack->reason = "invalid memory access";
            return;
        }
        const Access access = accessOf(operand);
        m_stack->fault = MemoryFault{address, access};
        constexpr std::array<const char*, 3> verbs{"access to ", "read of ", "write to "};
        m_stack->reason = verbs.at(static_cast<std::size_t>(access)) + addressText(*address);
        if (isStackOverflow(*address)) {
            m_stack->reason = "stack overflow (" + m_stack->reason + ")";
        } else if (operand != nullptr && operand->base) {
            m_stack->reason += " through " + toQString(machine().registerNames.at(*operand->base));
        }
        if (const Segment* segment = m_space->core().segmentAt(*address);
            segment != nullptr && access == Access::Write && (segment->flags & (PF_R | PF_W)) == PF_R &&
            !isStackOverflow(*address)) {
            m_stack->reason += " (read-only memory)";
        }
    }

    void illegalInstruction() const {
        m_stack->reason = "illegal instruction" + (m_instruction ? " (" + m_instruction->text + ")" : QString());
    }

    /// For when the kernel's account of the fault is gone.
    void faultFromInstruction(int signal) const {
        if (signal == SIGSEGV || signal == SIGBUS) {
            memoryFault(m_space->isCode(m_frame->pc) ? std::nullopt : std::optional(m_frame->pc));
        } else if (signal == SIGFPE) {
            m_stack->reason = arithmeticReason(m_instruction && m_instruction->isDivision ? FPE_INTDIV : 0);
        } else if (signal == SIGILL) {
            illegalInstruction();
        }
    }

    /// A signal that a thread raises arrives just after its system call, unless a handler for it was running.
    [[nodiscard]] bool mayFollowSystemCall() const {
        const std::string_view call = machine().signalTrampoline.substr(machine().isArm ? 4 : 7);
        const std::string before = m_space->read(m_frame->pc - call.size(), call.size());
        return before == call || (before.empty() && m_space->isCode(m_frame->pc));
    }

    /// For a signal that a handler took. The saved context may tell of an earlier fault, so the instruction must agree.
    void handledFault(Address context) const {
        constexpr std::uint64_t x86TrapOffset = 160;
        constexpr std::uint64_t x86AddressOffset = 176;
        constexpr std::uint64_t pageFault = 14;
        const Address saved = context + machine().signalRegistersOffset;
        const auto address = m_space->word(machine().isArm ? saved - wordSize : saved + x86AddressOffset);
        const auto trap = machine().isArm ? pageFault : m_space->word(saved + x86TrapOffset);
        if (trap == pageFault && address && (address == m_frame->pc || operandAt(address) != nullptr)) {
            memoryFault(address);
        } else if (trap == 0 && m_instruction && m_instruction->isDivision) {
            m_stack->reason = arithmeticReason(FPE_INTDIV);
        }
    }

private:
    [[nodiscard]] const Machine& machine() const { return m_space->machine(); }

    [[nodiscard]] bool returnsOrCalls() const {
        return m_instruction && (m_instruction->isCall || m_instruction->text.startsWith("ret"));
    }

    static Access accessOf(const MemoryOperand* operand) {
        if (operand == nullptr) {
            return Access::Unknown;
        }
        return operand->writes ? Access::Write : Access::Read;
    }

    [[nodiscard]] const MemoryOperand* operandAt(std::optional<Address> address) const {
        if (!m_instruction) {
            return nullptr;
        }
        const std::vector<MemoryOperand>& operands = m_instruction->operands;
        const auto found = std::ranges::find_if(operands, [&](const MemoryOperand& operand) {
            const auto start = operand.addressWith(m_frame->registers);
            return start && (address ? *address - *start < std::max<std::uint64_t>(operand.size, 1)
                                     : operands.size() == 1 || !m_space->word(*start));
        });
        return found == operands.end() ? nullptr : &*found;
    }

    /// The frame's own memory is not there.
    [[nodiscard]] bool isStackOverflow(Address address) const {
        const Address top = m_frame->frameAddress.value_or(0);
        const bool inFrame = address >= m_frame->sp && address < top && m_space->word(top - wordSize);
        return inFrame || address - (m_frame->sp - smallestPage) < smallestPage + 64;
    }

    void badJump() const {
        m_stack->fault = MemoryFault{m_frame->pc, Access::Execute};
        m_stack->reason = m_frame->pc == 0 ? "call through NULL (jump to address 0)"
                                           : "jump to " + addressText(m_frame->pc) + " (no code is there)";
    }

    const AddressSpace* m_space;
    const MachineFrame* m_frame;
    Stack* m_stack;
    std::optional<Instruction> m_instruction;
};

void explainRaised(const AddressSpace& space, std::span<const MachineFrame> frames, int signal, Stack& stack) {
    const auto handled = std::ranges::find_if(frames | std::views::reverse, &MachineFrame::isSignalFrame);
    if (handled != frames.rend() && handled != frames.rbegin()) {
        Explainer(space, *std::prev(handled), stack).handledFault(handled->sp);
    }
    if (stack.reason.isEmpty() && signal == SIGABRT) {
        stack.reason = abortReason(space, frames);
    }
    if (stack.reason.isEmpty()) {
        stack.reason = signal == SIGABRT
                           ? "abort"
                           : stack.signal.text() + (space.core().notes().signal ? " sent by the process itself" : "");
    }
}

void explainFromKernel(const Explainer& explainer, const SignalInfo& info, Stack& stack) {
    switch (info.number) {
    case SIGSEGV:
    case SIGBUS:
        explainer.memoryFault(info.code == SI_KERNEL ? std::nullopt : std::optional(info.address));
        if (info.number == SIGBUS && info.code == BUS_ADRERR) {
            stack.reason += " (a mapped file has no data there)";
        } else if (info.number == SIGBUS && (info.code == BUS_MCEERR_AR || info.code == BUS_MCEERR_AO)) {
            stack.reason += " (hardware memory error)";
        }
        break;
    case SIGFPE:
        stack.reason = arithmeticReason(info.code);
        break;
    case SIGILL:
        explainer.illegalInstruction();
        break;
    case SIGXCPU:
        stack.reason = "CPU time limit exceeded";
        break;
    case SIGSYS:
        stack.reason = "forbidden system call";
        break;
    default:
        break;
    }
}

} // namespace

void explainFault(const AddressSpace& space, std::span<const MachineFrame> frames, Stack& stack) {
    const CoreNotes& notes = space.core().notes();
    const int signal = notes.threads.front().signal;
    const auto* const fatal = std::ranges::find(fatalSignals, signal, &std::pair<int, const char*>::first);
    if (fatal == fatalSignals.end() || (signal == SIGTRAP && notes.writtenByDebugger) || frames.empty()) {
        return;
    }
    stack.signal = Atom(fatal->second);
    stack.outcome = signal == SIGQUIT ? Outcome::Killed : Outcome::Crashed;
    const Explainer explainer(space, frames.front(), stack);
    const auto info = notes.signal && notes.signal->number == signal ? notes.signal : std::nullopt;
    if (info && info->code > 0) {
        explainFromKernel(explainer, *info, stack);
    } else if (info && notes.pid && info->sender != notes.pid) {
        stack.reason = QString("%1 sent by process %2").arg(fatal->second).arg(info->sender);
    } else if (signal == SIGABRT || explainer.mayFollowSystemCall()) {
        explainRaised(space, frames, signal, stack);
    } else {
        explainer.faultFromInstruction(signal);
    }
}

} // namespace oddnode::elf
