#pragma once

#include "parsers/elf/memory.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

namespace oddnode::elf {

/// An entry of the debug information, as a value. A default one stands for "none", or the type void.
class Die {
public:
    Die() = default;
    explicit Die(const Dwarf_Die& die) : m_die(die) {}

    explicit operator bool() const { return m_die.addr != nullptr; }
    bool operator==(const Die& other) const { return m_die.addr == other.m_die.addr; }
    /// libdw caches inside the entry, so its calls take no const pointer.
    [[nodiscard]] Dwarf_Die* raw() const { return *this ? &m_die : nullptr; }

    [[nodiscard]] int tag() const { return *this ? dwarf_tag(raw()) : 0; }
    /// Attributes are also looked for in the declaration or the abstract original.
    [[nodiscard]] std::optional<Dwarf_Attribute> attribute(unsigned name) const;
    [[nodiscard]] bool hasOwn(unsigned name) const { return dwarf_hasattr(raw(), name) != 0; }
    [[nodiscard]] std::optional<std::uint64_t> number(unsigned name) const;
    [[nodiscard]] std::string_view string(unsigned name) const;
    [[nodiscard]] Die reference(unsigned name) const;
    [[nodiscard]] Die type() const { return reference(DW_AT_type); }
    [[nodiscard]] std::string_view name() const { return string(DW_AT_name); }
    /// With its namespaces, classes or Fortran module.
    [[nodiscard]] QString qualifiedName() const;
    /// The declaration or abstract original that this completes, or else itself.
    [[nodiscard]] Die original() const;

    [[nodiscard]] std::vector<Die> children() const;
    [[nodiscard]] Die unit() const;
    [[nodiscard]] bool isFortran() const;
    [[nodiscard]] bool covers(Address address) const { return dwarf_haspc(raw(), address) > 0; }
    /// Each is a start and an end.
    [[nodiscard]] std::vector<std::pair<Address, Address>> ranges() const;

private:
    [[nodiscard]] std::vector<Die> parents() const;

    mutable Dwarf_Die m_die{};
};

/// A constant attribute, with the sign that its form gives it.
std::optional<std::uint64_t> constantOf(Dwarf_Attribute attribute);

} // namespace oddnode::elf
