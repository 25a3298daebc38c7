#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

#include <algorithm>

// The short outputs that say what is installed: -L, nvlink -s, topo -m, --version and the driver's own version file.

namespace oddnode::formats {
namespace {

bool isListedGpu(Text text) {
    return text.starts_with("GPU ") && isDigits(before(text.substr(4), ":")) && contains(text, " (UUID: ") &&
           text.ends_with(')');
}

/// Reads the MIG devices or NVLinks below a GPU's line, and returns where they end.
std::size_t readParts(const Input& input, std::size_t gpu, GpuReadings& gpus) {
    const std::size_t migEnd =
        skipWhile(input, gpu + 1, [](Text text) { return text.starts_with("MIG ") && contains(text, "(UUID: "); });
    if (migEnd > gpu + 1) {
        gpus.set("mig_devices", std::to_string(migEnd - gpu - 1), input.line(gpu + 1));
    }
    int active = 0;
    std::size_t end = migEnd;
    for (; input.text(end).starts_with("Link ") &&
           (input.text(end).ends_with("GB/s") || input.text(end).ends_with("<inactive>"));
         ++end) {
        active += input.text(end).ends_with("GB/s") ? 1 : 0;
    }
    if (end > migEnd) {
        gpus.set("nvlinks_active", std::to_string(active), input.line(gpu));
    }
    return end;
}

void addTopologyRow(Output& output, const Words& devices, std::size_t row, const Words& cells, LineNumber line) {
    const Text device = devices[row];
    for (std::size_t other = row + 1; other < devices.size(); ++other) {
        output.add({concat({"gpu/topology/", device, "-", devices[other]}),
                    concat({"the link from ", device, " to ", devices[other]}), cells[other + 1], line});
    }
    const Words affinities{"CPU affinity", "NUMA affinity"};
    for (std::size_t at = 0; at < affinities.size() && devices.size() + 1 + at < cells.size(); ++at) {
        output.add({concat({"gpu/topology/", device, "/", slug(affinities[at])}), concat({device, " ", affinities[at]}),
                    cells[devices.size() + 1 + at], line});
    }
}

} // namespace

std::size_t readNvidiaList(const Input& input, Output& output) {
    if (!isListedGpu(input.first)) {
        return 0;
    }
    GpuReadings& gpus = output.gpus();
    gpus.begin("list", input.line());
    std::size_t at = 0;
    for (; isListedGpu(input.text(at)); at = readParts(input, at, gpus)) {
        const Text text = input.text(at);
        const Text uuid = before(after(text, " (UUID: "), ")");
        const std::int64_t index = parseInteger(before(text.substr(4), ":")).value_or(0);
        gpus.select({.uuid = uuid, .index = index, .ordinal = static_cast<std::size_t>(index)}, input.line(at));
        gpus.set(gpu_key::name, trimmed(before(after(text, ":"), " (UUID: ")), input.line(at));
        gpus.set("uuid", uuid, input.line(at));
    }
    if (!input.text(at).starts_with("GPU ")) {
        addGpuListing(input, output);
    }
    return at;
}

std::size_t readNvidiaTopology(const Input& input, Output& output) {
    // The header is underlined, and a paste may keep the code for that without its escape character.
    const Text header = input.first.substr(input.first.starts_with("[4m") ? 3 : 0);
    if (!header.starts_with("GPU0") || firstWord(input.text(1)) != "GPU0" ||
        firstWord(input.text(1).substr(4)) != "X") {
        return 0;
    }
    const Words devices = splitWords(before(header, "CPU Affinity"));
    std::size_t row = 0;
    for (; row < devices.size(); ++row) {
        const Words cells = splitWords(input.text(row + 1));
        if (cells.size() <= devices.size() || cells.front() != devices[row]) {
            output.addCutOff("The topology matrix", input.line(row));
            break;
        }
        addTopologyRow(output, devices, row, cells, input.line(row + 1));
    }
    return row + 1;
}

std::size_t readNvidiaVersion(const Input& input, Output& output) {
    GpuReadings& gpus = output.gpus();
    if (input.first.starts_with("NVRM version:")) {
        const Words words = splitWords(input.first);
        const auto version =
            std::ranges::find_if(words, [](Text word) { return isDigit(word.front()) && contains(word, "."); });
        if (version == words.end()) {
            return 0;
        }
        gpus.begin("version", input.line());
        gpus.set("driver_version", *version, input.line());
        output.add({"gpu/kernel_module", "the NVIDIA kernel module",
                    contains(input.first, "Open Kernel") ? "open" : "proprietary", input.line()});
        return input.text(1).starts_with("GCC version:") ? 2 : 1;
    }
    if (!input.first.starts_with("NVIDIA-SMI version")) {
        return 0;
    }
    static const Fields fields{{"NVIDIA-SMI version"},
                               {"NVML version"},
                               {"DRIVER version", Kind::Version, "driver_version"},
                               {"KMD version", Kind::Version, "driver_version"},
                               {"CUDA *", Kind::Version, "cuda_version"}};
    const PairBlock block = readPairs(input, 0, fields);
    if (block.end > 0) {
        gpus.begin("version", input.line());
    }
    for (const Pair& pair : block.pairs) {
        gpus.set(findField(fields, pair.name)->key, pair.value, pair.line);
    }
    return block.end;
}

} // namespace oddnode::formats
