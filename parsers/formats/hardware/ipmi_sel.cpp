#include "parsers/formats/shapes/rows.h"

#include <algorithm>

// ipmitool sel list and elist. Each kind of fault is counted, so that a clean log compares as zeros.

namespace oddnode::formats {
namespace {

struct Category {
    Text key;
    Text label;
    /// The first word of the sensor's type.
    Text sensors;
    /// One of these words is in the event.
    Text events;
};

constexpr Text thresholds = "critical non-critical non-recoverable";

/// The first that fits an event counts it.
const std::vector<Category> categories{
    {"memory_uncorrectable", "uncorrectable memory errors", "memory", "uncorrectable parity disabled"},
    {"memory_correctable", "correctable memory errors", "memory", "correctable"},
    {"processor", "processor faults", "processor", "ierr trip failure error exception throttled disabled"},
    {"bus", "PCI and bus errors", "critical", "perr serr error nmi timeout degraded"},
    {"power", "power faults", "power", "failure lost error degraded"},
    {"temperature", "temperature alarms", "temperature", thresholds},
    {"fan", "fan alarms", "fan", "critical non-critical non-recoverable lost failure"},
    {"voltage", "voltage alarms", "voltage current", thresholds},
    {"drive", "drive faults", "drive", "fault failure failed"},
    {"watchdog", "watchdog resets", "watchdog*", "reset down cycle expired"},
};

/// "  1a | 10/19/2026 | 14:02:11 | Memory #0x53 | Correctable ECC | Asserted"
std::optional<Words> eventRow(Text text) {
    const std::size_t bar = text.substr(0, 7).find('|');
    if (bar == nowhere || !parseHex(trimmed(text.substr(0, bar)))) {
        return std::nullopt;
    }
    Words cells = split(text, '|');
    std::ranges::transform(cells, cells.begin(), trimmed);
    const bool isRow =
        cells.size() >= 4 && (cells[1].starts_with("Pre-Init") || std::ranges::count(cells[1], '/') == 2 ||
                              (cells.size() > 4 && std::ranges::count(cells[2], ':') == 2));
    return isRow ? std::optional(cells) : std::nullopt;
}

bool isIn(const Category& category, const Words& cells) {
    const std::size_t sensor = cells[1] == "Pre-Init Time-stamp" ? 2 : 3;
    if (cells.size() < sensor + 2 || std::ranges::count(cells, "Deasserted") > 0 ||
        !isOneOf(lowered(firstWord(cells[sensor])), category.sensors)) {
        return false;
    }
    const std::string event = lowered(cells[sensor + 1]);
    return std::ranges::any_of(splitWords(event), [&category](Text word) { return isOneOf(word, category.events); });
}

} // namespace

std::size_t readIpmiSel(const Input& input, Output& output) {
    const auto rows = readRows(input, 0, eventRow);
    if (rows.all.empty() && input.first != "SEL has no entries") {
        return 0;
    }
    std::map<Text, std::pair<int, LineNumber>> counts;
    for (const auto& [cells, line] : rows.all) {
        const auto category =
            std::ranges::find_if(categories, [&row = cells](const Category& known) { return isIn(known, row); });
        if (category != categories.end()) {
            counts[category->key] = {counts[category->key].first + 1, line};
        }
    }
    for (const Category& category : categories) {
        const auto [count, lastLine] = counts[category.key];
        if (count > 0 || !input.isFiltered()) {
            output.add({concat({"sel/", category.key}), concat({"the BMC's count of ", category.label}),
                        std::to_string(count), count > 0 ? lastLine : input.line(), Kind::Counter});
        }
    }
    return std::max<std::size_t>(rows.end, 1);
}

} // namespace oddnode::formats
