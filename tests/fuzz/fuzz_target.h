#pragma once

#include <QByteArray>

#include <cstdint>
#include <source_location>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace oddnode::fuzz {

inline std::string_view textOf(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

inline QByteArray bytesOf(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)};
}

inline void require(bool holds, std::source_location where = std::source_location::current()) {
    if (!holds) {
        qFatal("%s:%u does not hold", where.file_name(), where.line());
    }
}

} // namespace oddnode::fuzz
