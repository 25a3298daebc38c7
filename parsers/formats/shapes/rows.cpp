#include "parsers/formats/shapes/rows.h"

namespace oddnode::formats {

std::size_t endOfIndented(const Input& input, std::size_t heading) {
    const std::size_t margin = indentOf(input.lines[heading].text);
    const std::size_t first = heading + 1;
    std::size_t end = first;
    while (end < input.lines.size() && indentOf(input.lines[end].text) > margin &&
           input.lines[end].text[margin] == input.lines[first].text[margin]) {
        ++end;
    }
    return end;
}

} // namespace oddnode::formats
