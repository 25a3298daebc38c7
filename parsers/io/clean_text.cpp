#include "parsers/io/clean_text.h"

namespace oddnode {

CleanText cleanText(std::string_view utf8, LineNumber firstLine) {
    CleanText clean;
    while (!utf8.empty()) {
        const size_t end = std::min(utf8.find('\n'), utf8.size());
        clean.lines.push_back({utf8.substr(0, end), {firstLine.value++}});
        utf8.remove_prefix(std::min(end + 1, utf8.size()));
    }
    return clean;
}

} // namespace oddnode
