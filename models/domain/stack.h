#pragma once

#include "models/domain/atom.h"
#include "models/domain/units.h"

#include <optional>
#include <vector>

namespace oddnode {

struct Variable {
    QString name;
    QString value;
    bool isArgument = false;
};

struct Frame {
    Atom function;
    Atom module;
    Atom file;
    std::optional<int> sourceLine;
    std::optional<std::uint64_t> address;
    /// From the start of the module, as in "libfoo.so(+0x2936)".
    std::optional<std::uint64_t> moduleOffset;
    std::vector<Variable> variables;
    bool inlined = false;
    /// The kernel's trampoline: gdb's "<signal handler called>".
    bool signalFrame = false;
    /// How many frames of a recursion were folded away after this one.
    std::uint64_t foldedAfter = 0;
    LineNumber line;
};

enum class Outcome : std::uint8_t {
    Crashed, ///< this thread faulted, aborted or threw
    Killed,  ///< ended from outside, as in a launcher's clean-up
    Blocked, ///< reported as stuck, as by the kernel's hung-task check
    Running, ///< a snapshot, or another thread of a process that crashed
};

struct MemoryFault {
    enum class Access : std::uint8_t { Unknown, Read, Write, Execute };

    std::optional<std::uint64_t> address;
    Access access = Access::Unknown;
    /// Where the instruction was, for a report with no frames such as the kernel's segfault line.
    Atom module;
    std::optional<std::uint64_t> moduleOffset;
};

/// One thread or rank, from text or from a core.
struct Stack {
    Atom dialect;
    Atom host;
    Atom program;
    std::optional<int> rank;
    std::optional<std::int64_t> pid;
    std::optional<std::int64_t> thread;
    /// Such as "SIGSEGV".
    Atom signal;
    Outcome outcome = Outcome::Running;
    /// What went wrong, without the place: "read of address 0 through rsi", "double free or corruption".
    QString reason;
    std::optional<MemoryFault> fault;
    /// Innermost first.
    std::vector<Frame> frames;
    LineRange lines;
};

} // namespace oddnode
