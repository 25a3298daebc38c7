#include "parsers/logs/shape_cache.h"

namespace oddnode {

std::uint64_t ShapeCache::keyOf(const RecordHeader& header) {
    // Each run of digits becomes one 0. There is no branch to mispredict: a digit after a digit is written over.
    std::array<char, longestShapedMessage + 1> folded; // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t length = 0;
    bool afterDigit = false;
    for (const char character : header.message.substr(0, longestShapedMessage)) {
        const bool digit = static_cast<unsigned char>(character - '0') < 10;
        folded[length] = digit ? '0' : character;
        length += 1U - (static_cast<unsigned>(digit) & static_cast<unsigned>(afterDigit));
        afterDigit = digit;
    }
    const std::hash<std::string_view> hash;
    const std::uint64_t level = header.level ? static_cast<std::uint64_t>(*header.level) + 1 : 0;
    return (hash({folded.data(), length}) + (31 * hash(header.program)) + (level << 1U)) | 1U;
}

void ShapeCache::insert(std::uint64_t key, std::uint32_t shape) {
    if (++m_used * 2 > m_entries.size()) {
        for (const Entry& entry : std::exchange(m_entries, std::vector<Entry>(m_entries.size() * 4))) {
            if (entry.key != 0) {
                m_entries[placeOf(entry.key)] = entry;
            }
        }
    }
    m_entries[placeOf(key)] = {key, shape};
}

} // namespace oddnode
