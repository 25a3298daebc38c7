#include "parsers/elf/dwarf/place.h"

namespace oddnode::elf {

Place Place::offsetBy(std::uint64_t offset) const {
    if (kind != Kind::InBytes) {
        return {.kind = kind, .address = address + offset};
    }
    if (offset >= bytes.size()) {
        return {};
    }
    Place part = holding(bytes.substr(offset));
    if (!gaps.empty()) {
        part.gaps.assign(gaps.begin() + static_cast<std::ptrdiff_t>(offset), gaps.end());
    }
    return part;
}

std::optional<std::string> Place::read(const Memory& memory, std::size_t size) const {
    std::string found = kind == Kind::InMemory ? memory.read(address, size) : bytes.substr(0, size);
    const auto end = gaps.begin() + static_cast<std::ptrdiff_t>(std::min(size, gaps.size()));
    if (!exists() || found.size() < size || std::find(gaps.begin(), end, true) != end) {
        return std::nullopt;
    }
    return found;
}

std::optional<std::uint64_t> Place::readNumber(const Memory& memory, std::size_t size) const {
    const auto found = read(memory, std::min<std::size_t>(size, wordSize));
    return found ? std::optional(littleEndian(*found)) : std::nullopt;
}

std::optional<std::uint64_t> Place::asNumber() const {
    if (!exists()) {
        return std::nullopt;
    }
    return kind == Kind::InMemory ? address : littleEndian(bytes);
}

} // namespace oddnode::elf
