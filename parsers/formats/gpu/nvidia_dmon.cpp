#include "parsers/formats/format.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

const std::map<Text, Text> attributeOfColumn{{"pwr", gpu_key::powerDraw},    {"gtemp", gpu_key::temperature},
                                             {"temp", gpu_key::temperature}, {"sm", gpu_key::utilisation},
                                             {"fb", gpu_key::memoryUsed},    {"mtemp", "memory_temperature"},
                                             {"pclk", "sm_clock"},           {"sbecc", "ecc_corrected"},
                                             {"dbecc", "ecc_uncorrected"},   {"pci", "pcie_replays"}};

bool isHeader(Text text) {
    return text.starts_with('#') && isOneOf(firstWord(text.substr(1)), "gpu Date Time Idx YYYYMMDD HH:MM:SS");
}

} // namespace

std::size_t readNvidiaDmon(const Input& input, Output& output) {
    if (!isHeader(input.first)) {
        return 0;
    }
    const Words columns = splitWords(input.first.substr(1));
    const auto gpu = static_cast<std::size_t>(std::ranges::find(columns, "gpu") - columns.begin());
    // pmon has the same shape, with a row for each process.
    if (gpu + 1 >= columns.size() || columns[gpu + 1] == "pid" || !contains(input.text(1), "Idx")) {
        return 0;
    }
    GpuReadings& gpus = output.gpus();
    gpus.begin("dmon", input.line());
    std::size_t end = 1;
    for (; end < input.lines.size(); ++end) {
        if (isHeader(input.text(end)) && (contains(input.text(end), "Idx") || input.text(end) == input.first)) {
            continue;
        }
        const Words cells = splitWords(input.text(end));
        if (cells.size() != columns.size() || !isDigits(cells[gpu])) {
            break;
        }
        const std::int64_t index = parseInteger(cells[gpu]).value_or(0);
        gpus.setTime(gpu == 2 ? concat({cells[0], " ", cells[1]}) : "");
        gpus.select({.index = index, .ordinal = static_cast<std::size_t>(index)}, input.line(end));
        for (std::size_t at = gpu + 1; at < cells.size(); ++at) {
            if (const auto attribute = attributeOfColumn.find(columns[at]); attribute != attributeOfColumn.end()) {
                gpus.set(attribute->second, cells[at], input.line(end));
            }
        }
    }
    return end;
}

} // namespace oddnode::formats
