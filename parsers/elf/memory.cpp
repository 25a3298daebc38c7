#include "parsers/elf/memory.h"

namespace oddnode::elf {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t length) {
    return offset < bytes.size() ? bytes.substr(offset, length) : std::string_view();
}

std::string_view untilNul(std::string_view bytes) {
    return bytes.substr(0, bytes.find('\0'));
}

std::uint64_t littleEndian(std::string_view bytes) {
    std::uint64_t value = 0;
    if (!bytes.empty()) {
        std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
    }
    return value;
}

std::int64_t signExtend(std::uint64_t value, std::uint64_t bits) {
    const std::uint64_t unused = bits == 0 || bits >= 64 ? 0 : 64 - bits;
    return static_cast<std::int64_t>(value << unused) >> unused;
}

QString hex(std::uint64_t value) {
    return "0x" + QString::number(value, 16);
}

QString hexDigits(std::string_view bytes) {
    return QString::fromLatin1(QByteArray(bytes.data(), static_cast<qsizetype>(bytes.size())).toHex());
}

std::string Memory::read(Address address, std::size_t length) const {
    std::string bytes(length, '\0');
    bytes.resize(readInto(address, bytes));
    return bytes;
}

std::vector<std::uint64_t> Memory::words(Address address, std::size_t count) const {
    const std::string bytes = read(address, count * wordSize);
    std::vector<std::uint64_t> result(bytes.size() / wordSize);
    for (std::size_t index = 0; index < result.size(); ++index) {
        result[index] = littleEndian(slice(bytes, index * wordSize));
    }
    return result;
}

std::string Memory::cString(Address address, std::size_t limit) const {
    constexpr std::size_t step = 256;
    std::string text;
    while (text.size() < limit) {
        const std::string part = read(address + text.size(), std::min(step, limit - text.size()));
        const std::string_view kept = untilNul(part);
        text += kept;
        if (kept.size() < step) {
            break;
        }
    }
    return text;
}

} // namespace oddnode::elf
