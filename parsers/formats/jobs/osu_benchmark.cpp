#include "parsers/formats/shapes/rows.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

constexpr double mebibyte = 1024 * 1024;

struct Reading {
    Text size;
    Text result;
};

std::optional<Reading> readingRow(Text text) {
    const Reading reading{takeWord(text), takeWord(text)};
    const bool isRow = isDigits(reading.size) && contains(reading.result, ".") &&
                       reading.result.find_first_not_of("0123456789.") == nowhere &&
                       !std::isnan(leadingNumber(reading.result));
    return isRow ? std::optional(reading) : std::nullopt;
}

/// The second run of one test in a document is "NAME, run 2".
std::string uniqueName(const Document& document, Text title) {
    const auto runs = std::ranges::count_if(
        document.series, [title](const Series& series) { return series.name.view().starts_with(title); });
    return runs == 0 ? std::string(title) : concat({title, ", run ", std::to_string(runs + 1)});
}

/// By default the bandwidth tests go to 4 MiB and the others to at least 1 MiB. -m sets another end.
bool stoppedEarly(const Input& input, Text title, double lastSize) {
    const Text arguments = after(input.command, "osu_");
    if (contains(arguments, " -m") || contains(arguments, " --message-size") || contains(title, "_and_")) {
        return false;
    }
    return lastSize < (contains(title, "Bandwidth") ? 4 : 1) * mebibyte;
}

} // namespace

std::size_t readOsuBenchmark(const Input& input, Output& output) {
    if (!input.first.starts_with("# OSU ")) {
        return 0;
    }
    const Text title = before(input.first.substr(2), " v");
    const std::size_t start = skipWhile(input, 1, [](Text text) {
        return !text.starts_with("# OSU ") && (text.starts_with('#') || text.starts_with("[ pairs"));
    });
    Text headings;
    for (std::size_t at = 1; at < start; ++at) {
        headings = startsWithWords(input.text(at), "# Size") ? input.text(at) : headings;
    }
    const auto rows = readRows(input, start, readingRow);
    const std::string name = uniqueName(output.document(), title);
    const std::string key = concat({"bench/", slug(name), "/"});
    if (const Text version = after(input.first, " v"); !version.empty()) {
        output.add({key + "version", name + " version", version, input.line(), Kind::Version});
    }
    if (rows.all.empty()) {
        if (contains(headings, "Size")) {
            output.add({key + "last_size", "the last message size of the " + name, "none", input.line(start - 1)});
        }
        return start;
    }
    const Text unit = contains(headings, "MB/s") ? "MB/s" : before(after(headings, "("), ")");
    Series series{.name = Atom(Text(name)), .unit = Atom(unit)};
    for (const auto& [reading, line] : rows.all) {
        series.points.push_back({leadingNumber(reading.size), leadingNumber(reading.result), line});
    }
    series.stoppedEarly = stoppedEarly(input, title, series.points.back().x);
    output.add({key + "last_size", "the last message size of the " + name, rows.all.back().first.size,
                rows.all.back().second});
    const bool isRate = unit == "MB/s";
    const Series::Point best = isRate ? std::ranges::max(series.points, {}, &Series::Point::y)
                                      : std::ranges::min(series.points, {}, &Series::Point::y);
    // A run that stopped has not reached its peak.
    if (!isRate || !series.stoppedEarly) {
        output.add({key + (isRate ? "peak_bandwidth" : "least_latency"),
                    concat({isRate ? "the peak of the " : "the least time of the ", name}),
                    concat({numberText(best.y), " ", unit}), best.line, Kind::Gauge});
    }
    output.document().series.push_back(std::move(series));
    return rows.end;
}

} // namespace oddnode::formats
