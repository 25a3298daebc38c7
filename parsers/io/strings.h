#pragma once

#include <QByteArray>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace oddnode {

constexpr bool isBlank(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

constexpr bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline std::string_view viewOf(const QByteArray& bytes) {
    return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}

std::string_view trimmed(std::string_view text);
/// The parts between runs of blanks.
std::vector<std::string_view> splitWords(std::string_view text);
/// The parts between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// These accept only text that is wholly the number. Hexadecimal may start with 0x.
std::optional<std::int64_t> parseInteger(std::string_view text);
std::optional<std::uint64_t> parseHex(std::string_view text);

} // namespace oddnode
