#pragma once

#include "models/domain/source.h"
#include "parsers/elf/core/core_notes.h"

#include <unordered_map>

namespace oddnode::elf {

struct Segment {
    Address start = 0;
    Address end = 0;
    std::uint64_t offset = 0;
    /// How many of its bytes the file really has.
    std::uint64_t held = 0;
    /// Its bytes were to be written, but the file ends first.
    bool cutOff = false;
    /// PF_R, PF_W and PF_X.
    std::uint32_t flags = 0;
};

/// A core file: its notes, and the memory that it holds. It is read a few pages at a time, whatever its size.
class CoreImage final : public Memory {
public:
    static Result<CoreImage> open(SourcePtr source);

    [[nodiscard]] const Machine& machine() const { return *m_machine; }
    [[nodiscard]] unsigned elfMachine() const { return m_elfMachine; }
    [[nodiscard]] const CoreNotes& notes() const { return m_notes; }
    /// By address.
    [[nodiscard]] const std::vector<Segment>& segments() const { return m_segments; }
    [[nodiscard]] const Segment* segmentAt(Address address) const;
    [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(m_source->size()); }
    /// Larger than size() when the core was cut off.
    [[nodiscard]] std::uint64_t intendedSize() const { return m_intendedSize; }

    [[nodiscard]] std::size_t readInto(Address address, std::span<char> buffer) const override;

private:
    CoreImage() = default;
    [[nodiscard]] std::string readFile(std::uint64_t offset, std::uint64_t length) const;
    [[nodiscard]] std::string_view cachedFrom(std::uint64_t offset) const;
    void addSegments(std::string_view programHeaders);

    SourcePtr m_source;
    const Machine* m_machine = nullptr;
    unsigned m_elfMachine = 0;
    CoreNotes m_notes;
    std::vector<Segment> m_segments;
    std::uint64_t m_intendedSize = 0;
    mutable std::unordered_map<std::uint64_t, std::string> m_blocks;
};

} // namespace oddnode::elf
