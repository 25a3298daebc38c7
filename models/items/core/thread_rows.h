#pragma once

#include "models/items/core/core_table_model.h"

namespace oddnode {

/// One row for each group of threads with equal stacks, over its frames. A group shows the thread `preferred` if it
/// has that, and otherwise its first.
CoreRows threadRows(const std::vector<Stack>& stacks, std::uint32_t preferred);

/// Every thread, as gdb's "thread apply all bt" prints it.
QString backtraceText(const std::vector<Stack>& stacks);

} // namespace oddnode
