#include "parsers/formats/traces/folded_lines.h"

#include "parsers/formats/traces/trace_pattern.h"

#include <algorithm>
#include <map>

namespace oddnode::traces {
namespace {

constexpr std::size_t narrowest = 40;
constexpr std::size_t widest = 320;

const Pattern
    freshStart(R"( ?(?:#\d+ [\w<?]|(?:\* )?(?:frame|thread) #|File "|==\d+==|\[[\w.-]+:\d+|\[[\w.-]+:mpi_rank)"
               R"(|\((?:gdb|lldb)\)|\d+ (?:0x\w{8}|\.?/\w)|\S+ [0-9A-F]{16} |(?:Thread|TID) \d|-+Type <)"
               R"(|[A-Z]\w+(?:Error|Exception)\b|Traceback \(|Program (?:rec|term)|Stack trace of|forrtl:)"
               R"(|Image PC|Exception raised|Call Trace:)|[ \t]{4,}\w+ = |[ ][\w.]+\+0x\w+/0x|\tat |= [A-Z]{3})");
// A line end here is where a space was, or changes nothing.
const Pattern wordEnd(R"((?:\s(?:at|in|from|by|line|signal)|\[0x[0-9a-f]+\]|,)\z)");

struct Break {
    /// The line after the break.
    std::size_t place = 0;
    std::size_t column = 0;
    std::size_t nextWord = 0;
};

/// The column that most breaks share, if the breaks look like cuts rather than like words that did not fit.
std::optional<std::size_t> foldColumn(const std::vector<Break>& breaks) {
    constexpr std::array<std::size_t, 8> usual{72, 76, 78, 79, 80, 100, 120, 132};
    std::map<std::size_t, std::ptrdiff_t> counts;
    for (const Break& each : breaks) {
        ++counts[each.column];
    }
    const auto best =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
    if (best == counts.end()) {
        return {};
    }
    const std::size_t column = best->first;
    const auto against = std::ranges::count_if(breaks, [column](const Break& each) {
        return each.column != column && each.column + 1 + each.nextWord > column;
    });
    const bool likely = best->second > 1 || std::ranges::find(usual, column) != usual.end();
    return likely && best->second > against ? std::optional(column) : std::nullopt;
}

} // namespace

std::vector<bool> findFoldedLines(TextLines lines, const std::function<bool(std::string_view)>& hasLogPrefix) {
    // A rank's label took up columns, so labelled lines were cut sooner than the others.
    std::array<std::vector<Break>, 2> breaks;
    for (std::size_t place = 1; place < lines.size(); ++place) {
        const std::size_t column = lines[place - 1].text.size();
        const TextLine& next = lines[place];
        if (column >= narrowest && column <= widest && !next.text.empty() && !next.rank && !next.isCommand &&
            !freshStart.at(next.text) && !hasLogPrefix(next.text)) {
            const std::size_t nextWord = std::min(next.text.find_first_of(" \t"), next.text.size());
            breaks.at(lines[place - 1].rank ? 1 : 0).push_back({place, column, nextWord});
        }
    }
    std::vector<bool> folded(lines.size());
    for (const std::vector<Break>& group : breaks) {
        const auto column = foldColumn(group);
        for (const Break& each : group) {
            folded[each.place] = each.column == column && !wordEnd.find(lines[each.place - 1].text);
        }
    }
    return folded;
}

} // namespace oddnode::traces
