#pragma once

#include <cstdint>
#include <string_view>

namespace oddnode {

enum class ContentKind : std::uint8_t {
    Text,
    WideText, ///< UTF-16 or UTF-32 with a byte-order mark, as Windows saves it
    Core,
    Program, ///< any other ELF file
    Packed,  ///< an archive, or a compressed file
    Binary,
};

constexpr std::int64_t bytesToSniff = 1024;

ContentKind contentKind(std::string_view head);

} // namespace oddnode
