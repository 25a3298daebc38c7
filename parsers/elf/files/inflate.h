#pragma once

#include "parsers/elf/files/elf_file.h"

namespace oddnode::elf {

/// A copy with the debug sections decompressed, or the same file when there is nothing to gain. libelf would do this
/// itself, but libdeflate on all cores takes a third of the time, and it is most of what a small core costs.
ElfFilePtr withInflatedSections(const ElfFilePtr& file);

/// The symbol table that Red Hat's stripped files carry in .gnu_debugdata, or null.
ElfFilePtr embeddedSymbols(const ElfFile& file);

} // namespace oddnode::elf
