#pragma once

#include "parsers/formats/traces/trace_builder.h"

namespace oddnode::traces {

/// The drafts that are stacks, in order of first appearance, each with what other messages say of its process.
std::vector<Draft*> assemble(std::deque<Draft>& drafts);

} // namespace oddnode::traces
