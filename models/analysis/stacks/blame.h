#pragma once

#include "models/domain/stack.h"

namespace oddnode {

/// The frame that a signal interrupted, or 0 when no handler is on the stack.
std::size_t interruptedFrame(const Stack& stack);

/// The first frame worth reading: past signal handlers, abort machinery and libc.
std::optional<std::size_t> blamedFrame(const Stack& stack);

/// A frame's function without what depends on the CPU or the libc build, or else its module and offset.
Atom comparableName(const Frame& frame);

/// "read of address 0 through rsi in strcat, called by getNvidiaGpu at lim.c:33"
QString describeFault(const Stack& stack);

} // namespace oddnode
