#include "parsers/io/content_kind.h"

#include <QStringConverter>

#include <array>

namespace oddnode {
namespace {

using namespace std::string_view_literals;

bool isPacked(std::string_view head) {
    static constexpr std::array magics{"\x1f\x8b"sv,         "\xfd\x37zXZ\0"sv, "\x28\xb5\x2f\xfd"sv,
                                       "\x04\x22\x4d\x18"sv, "PK\x03\x04"sv,    "PK\x05\x06"sv};
    const auto holdsAt = [&](size_t offset, std::string_view magic) {
        return head.substr(std::min(offset, head.size())).starts_with(magic);
    };
    return std::ranges::any_of(magics, [&](std::string_view magic) { return head.starts_with(magic); }) ||
           (head.starts_with("BZh") && holdsAt(4, "1AY&SY")) || holdsAt(257, "ustar\0"sv) ||
           holdsAt(257, "ustar  \0"sv);
}

/// Text may hold some NULs: they separate /proc/PID/environ, and a log has a run of them after a power cut.
bool isBinary(std::string_view head) {
    size_t controls = 0;
    size_t nulRuns = 0;
    char previous = ' ';
    for (const char character : head) {
        const bool isControl = character > '\0' && character < ' ' && (character < '\a' || character > '\r');
        controls += isControl && character != '\x1b' ? 1 : 0;
        nulRuns += character == '\0' && previous != '\0' ? 1 : 0;
        previous = character;
    }
    return controls > 1 + (head.size() / 32) || nulRuns > 4 + (head.size() * 2 / 5);
}

} // namespace

ContentKind contentKind(std::string_view head) {
    if (head.starts_with("\177ELF")) {
        const std::string_view type = head.substr(std::min<size_t>(16, head.size()), 2);
        return type == "\4\0"sv || type == "\0\4"sv ? ContentKind::Core : ContentKind::Program;
    }
    if (isPacked(head)) {
        return ContentKind::Packed;
    }
    const auto encoding = QStringConverter::encodingForData(QByteArrayView(head));
    if (encoding.value_or(QStringConverter::Utf8) != QStringConverter::Utf8) {
        return ContentKind::WideText;
    }
    return isBinary(head) ? ContentKind::Binary : ContentKind::Text;
}

} // namespace oddnode
