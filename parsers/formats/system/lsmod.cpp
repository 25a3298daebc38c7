#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

namespace oddnode::formats {
namespace {

/// "name size uses users", as lsmod and /proc/modules both begin.
std::optional<Pair> moduleRow(Text text) {
    const Pair row{takeWord(text), takeWord(text)};
    const bool isRow = isDigits(row.value) && parseInteger(takeWord(text)) && isName(concat({"_", row.name}), "-");
    return isRow ? std::optional(row) : std::nullopt;
}

} // namespace

std::size_t readLsmod(const Input& input, Output& output) {
    const bool hasHeader = startsWithWords(input.first, "Module Size Used by");
    const bool isProcModules = input.isWholeFile && contains(input.first, " Live 0x");
    const bool isExpected = input.isChosen || input.isOutputOf("lsmod");
    if (!hasHeader && !isProcModules && !isExpected) {
        return 0;
    }
    const auto rows = readRows(input, hasHeader ? 1 : 0, moduleRow);
    for (const auto& [row, line] : rows.all) {
        const std::string key = concat({"module/", row.name});
        output.add({key, concat({"kernel module ", row.name}), "loaded", line, Kind::Plain, "module"});
        // Every size changes with the kernel. It only tells something for drivers that are built apart from it.
        const bool builtApart = isOneOf(row.name, "nvidia amdgpu mlx5_core lustre mmfs26 beegfs");
        output.add({key + "/size", concat({"size of kernel module ", row.name}), row.value, line,
                    builtApart ? Kind::Plain : Kind::Identity});
    }
    if (hasHeader || isProcModules) {
        addListing(input, output, rows, "module");
    }
    return rows.end;
}

} // namespace oddnode::formats
