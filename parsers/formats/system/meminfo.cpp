#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

namespace oddnode::formats {
namespace {

std::optional<Pair> meminfoRow(Text text) {
    const auto pair = splitPair(text, ':');
    if (!pair || !isName(pair->name, "()")) {
        return std::nullopt;
    }
    Text rest = pair->value;
    const bool isRow = isDigits(takeWord(rest)) && (trimmed(rest) == "kB" || pair->name.starts_with("HugePages_"));
    return isRow ? pair : std::nullopt;
}

/// Most lines only say what the last job left in the caches.
Kind kindOf(Text name) {
    if (isOneOf(name, "MemTotal SwapTotal HugePages_Total")) {
        return Kind::Capacity;
    }
    if (name == "HardwareCorrupted") {
        return Kind::Counter;
    }
    if (name == "Hugepagesize") {
        return Kind::Whole;
    }
    return isOneOf(name, "MemFree MemAvailable SwapFree SUnreclaim") ? Kind::Gauge : Kind::Identity;
}

} // namespace

std::size_t readMeminfo(const Input& input, Output& output) {
    if (!input.isChosen && !input.first.starts_with("Mem") && !input.first.starts_with("HugePages_")) {
        return 0;
    }
    const auto rows = readRows(input, 0, meminfoRow);
    for (const auto& [row, line] : rows.all) {
        output.add({concat({"memory/", row.name}), row.name, row.value, line, kindOf(row.name)});
    }
    return rows.end;
}

} // namespace oddnode::formats
