#pragma once

#include "parsers/elf/core/loaded_objects.h"
#include "parsers/elf/files/binary.h"

namespace oddnode::elf {

/// A program or library of the process, with the file that was found for it.
struct Module : LoadedObject {
    /// Added to an address in its file to get the address in the process.
    Address bias = 0;
    ElfFilePtr code;
    QString refused;
    /// Set on first use. It is null when neither the code nor its debug file is at hand.
    std::optional<std::shared_ptr<Binary>> binary;

    [[nodiscard]] CoreModule::State state() const;
};

/// The memory of the process: what the core holds and, for the read-only pages that it leaves out, the files.
class AddressSpace final : public Memory {
public:
    AddressSpace(CoreImage core, FileFinder finder, SymbolStore& store);

    [[nodiscard]] const CoreImage& core() const { return m_core; }
    [[nodiscard]] const Machine& machine() const { return m_core.machine(); }
    [[nodiscard]] const FileFinder& finder() const { return m_finder; }
    /// By address.
    [[nodiscard]] std::span<Module> modules() const { return m_modules; }
    [[nodiscard]] Module* moduleAt(Address address) const { return enclosing(m_modules, address); }
    [[nodiscard]] Module* program() const;
    /// These are null where there is none, and accept a null module.
    [[nodiscard]] Binary* binaryOf(Module* module) const;
    [[nodiscard]] DebugInfo* debugInfoOf(Module* module) const;

    [[nodiscard]] bool isCode(Address address) const;
    /// Innermost inlined function first, and never empty.
    [[nodiscard]] const std::vector<SourceFrame>& describe(Address address) const;
    [[nodiscard]] const UnwindRule* unwindRule(Address address) const;
    [[nodiscard]] std::optional<Symbol> symbolAt(Address address) const;
    /// Such as "main+24", or empty.
    [[nodiscard]] QString label(Address address) const;
    [[nodiscard]] std::optional<Address> addressOf(std::string_view symbol, Module* module) const;

    [[nodiscard]] std::size_t readInto(Address address, std::span<char> buffer) const override;

private:
    void add(std::vector<LoadedObject> objects);
    [[nodiscard]] bool fits(const LoadedObject& object, const ElfFile& file) const;
    [[nodiscard]] std::size_t readFromFile(Address address, std::span<char> buffer) const;

    CoreImage m_core;
    FileFinder m_finder;
    SymbolStore* m_store;
    mutable std::vector<Module> m_modules;
};

} // namespace oddnode::elf
