#pragma once

#include "models/items/core/core_table_model.h"

namespace oddnode {

/// Name, value, type.
CoreRows valueRows(const std::vector<CoreValue>& values);
/// Name, value, and what it points at or else its decimal form.
CoreRows registerRows(const std::vector<CoreRegister>& registers);
/// Address, source line, instruction.
CoreRows instructionRows(const std::vector<CoreInstruction>& instructions);
/// Address, bytes, text.
CoreRows memoryRows(const MemoryBlock& block);
/// Start, size, access, how much the core holds, name.
CoreRows mappingRows(const std::vector<CoreMapping>& mappings);
/// Path, state, build id, the file on this machine.
CoreRows moduleRows(const CoreSummary& core);
/// Name and value of each argument, then of each environment variable.
CoreRows processRows(const CoreSummary& core);

QString hexAddress(std::uint64_t address);

} // namespace oddnode
