#pragma once

#include "parsers/elf/files/elf_file.h"

#include <unordered_map>

namespace oddnode::elf {

struct Symbol {
    Address start = 0;
    Address end = 0;
    std::string_view name;
    /// Among aliases, the lowest is the name that a programmer would use.
    int obscurity = 0;
};

/// The functions and variables of one build, by their addresses in its files.
class SymbolTable {
public:
    explicit SymbolTable(std::vector<ElfFilePtr> files);

    [[nodiscard]] const Symbol* at(Address address) const;
    [[nodiscard]] const Symbol* named(std::string_view name) const;
    /// The function whose address the dynamic linker puts in this slot, or empty.
    [[nodiscard]] std::string_view importAt(Address slot) const;

private:
    void addSymbols(const ElfFile& file, const ElfFile::Section& table);
    void addImports(const ElfFile& file, const ElfFile::Section& relocations) const;

    std::vector<ElfFilePtr> m_files;
    std::vector<Symbol> m_symbols;
    mutable std::optional<std::unordered_map<Address, std::string_view>> m_imports;
};

QString demangle(std::string_view name);
/// As gdb names a frame: demangled, with no parameters, return type or compiler's suffix.
QString functionName(std::string_view symbol);

} // namespace oddnode::elf
