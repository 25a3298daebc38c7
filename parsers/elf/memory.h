#pragma once

#include <QString>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oddnode::elf {

using Address = std::uint64_t;

constexpr std::uint64_t wordSize = 8;
constexpr std::uint64_t smallestPage = 4096;

/// None when the bytes end before the value does.
template <typename T>
std::optional<T> load(std::string_view bytes, std::uint64_t offset = 0) {
    if (offset > bytes.size() || bytes.size() - offset < sizeof(T)) {
        return std::nullopt;
    }
    T value;
    std::memcpy(&value, bytes.data() + offset, sizeof(T));
    return value;
}

template <typename T>
std::string bytesOf(const T& value) {
    std::string bytes(sizeof(T), '\0');
    std::memcpy(bytes.data(), &value, sizeof(T));
    return bytes;
}

/// Like substr, but empty past the end.
std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t length = UINT64_MAX);
std::string_view untilNul(std::string_view bytes);
/// The first 8 bytes or fewer, as a little-endian number.
std::uint64_t littleEndian(std::string_view bytes);
std::int64_t signExtend(std::uint64_t value, std::uint64_t bits);
QString hex(std::uint64_t value);
QString hexDigits(std::string_view bytes);

constexpr std::uint64_t alignUp(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

/// The entry of a list, sorted by `start`, whose `start` and `end` enclose the address.
template <typename Range>
auto* enclosing(Range& sorted, Address address) {
    const auto after = std::ranges::upper_bound(sorted, address, {}, [](const auto& entry) { return entry.start; });
    return after != sorted.begin() && address < std::prev(after)->end ? &*std::prev(after) : nullptr;
}

/// Bytes by address, with holes.
class Memory {
public:
    virtual ~Memory() = default;

    /// Fills the buffer up to the first hole, and returns how much that was.
    [[nodiscard]] virtual std::size_t readInto(Address address, std::span<char> buffer) const = 0;

    template <typename T>
    [[nodiscard]] std::optional<T> get(Address address) const {
        std::array<char, sizeof(T)> bytes{};
        return load<T>({bytes.data(), readInto(address, bytes)});
    }
    [[nodiscard]] std::optional<std::uint64_t> word(Address address) const { return get<std::uint64_t>(address); }
    /// These stop short at a hole.
    [[nodiscard]] std::string read(Address address, std::size_t length) const;
    [[nodiscard]] std::vector<std::uint64_t> words(Address address, std::size_t count) const;
    [[nodiscard]] std::string cString(Address address, std::size_t limit) const;
};

} // namespace oddnode::elf
