#pragma once

#include "models/domain/stack.h"

namespace oddnode {

/// The kinds of resources/knowledge/frames.toml.
enum class FrameKind : std::uint8_t { Program, Handler, Libc, Runtime };

FrameKind kindOf(const Frame& frame, Atom dialect);

/// A healthy thread spends its time in such a function.
bool isWaiting(const Frame& frame);

/// A process that ends for this reason has lost a peer, which may be the one at fault.
bool blamesPeer(const QString& reason);

/// A function's name without what depends on the CPU, the libc build or the tool that printed it.
Atom canonicalFunction(Atom function);

/// A module's or source file's name without its folder.
std::string_view fileNameOf(Atom path);

} // namespace oddnode
