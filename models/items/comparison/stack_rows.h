#pragma once

#include "models/analysis/stacks/call_tree.h"
#include "models/items/comparison/comparison_row.h"

namespace oddnode {

/// Starts the text of the first frame worth reading.
constexpr QStringView blamedMark = u"→ ";

/// The stack that evidence with a `stack` points at.
const Stack& stackOf(const Evidence& evidence);

/// "rank 2, thread 811: SIGSEGV in getNvidiaGpu (gpu07/core)"
QString stackTitle(const Evidence& stack);

/// A column for each of one or two stacks: aligned frames, each over its variables.
ComparisonRows stackRows(const std::vector<Evidence>& stacks);

/// The columns are function, ranks or nodes, processes and threads. A branch that few take counts as a difference,
/// except inside a communication library.
ComparisonRows callTreeRows(const Incident& incident, const CallNode& caller, bool inLibrary = false);

} // namespace oddnode
