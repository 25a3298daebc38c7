#include "parsers/formats/shapes/pairs.h"

#include <algorithm>

// rocm-smi's concise table, --showhw, and the "GPU[0] : name: value" lines of its other options.

namespace oddnode::formats {
namespace {

class RocmReader {
public:
    explicit RocmReader(GpuReadings& gpus) : m_gpus(gpus) {}

    /// Returns whether the line is surely part of the output.
    bool read(Text text, LineNumber line) {
        m_line = line;
        if (text.starts_with("GPU[")) {
            readValue(before(text.substr(4), "]"), trimmed(after(text, ":")));
            return true;
        }
        if (text.starts_with("Driver version:")) {
            m_gpus.set("driver_version", trimmed(after(text, ":")), line);
            return true;
        }
        const Words words = splitWords(text);
        const bool isHeader = isOneOf(words.front(), "GPU Device");
        if (isHeader && contains(text, "VRAM%")) {
            m_table = Table::Concise;
        } else if (isHeader) {
            m_table = contains(text, "VBIOS") ? Table::Hardware : Table::Other;
        } else if (text.starts_with('=') && std::ranges::any_of(text, isLetter)) {
            m_table = Table::Other;
        } else if (isDigits(words.front()) && words.size() > 6 && m_table != Table::Other) {
            m_table == Table::Concise ? readConciseRow(words) : readHardwareRow(words);
            return true;
        }
        return text.starts_with("====");
    }

    [[nodiscard]] bool foundGpus() const { return m_foundGpus; }

private:
    enum class Table : std::uint8_t { Concise, Hardware, Other };

    void select(Text number, Text busId = {}) {
        const std::int64_t index = parseInteger(number).value_or(0);
        m_gpus.select({.busId = busId, .index = index, .ordinal = static_cast<std::size_t>(index)}, m_line);
        m_foundGpus = true;
    }

    void set(Text key, Text printed) {
        m_gpus.set(key, isOneOf(printed, "Unsupported None") ? "N/A" : printed, m_line);
    }

    /// The columns on the left vary by release. The last five do not.
    void readConciseRow(const Words& words) {
        select(words.front());
        const auto temperature = std::ranges::find_if(words, [](Text word) {
            return isDigit(word.front()) && contains(word, ".") && (word.ends_with('c') || word.ends_with('C'));
        });
        if (words.end() - temperature > 1) {
            set(gpu_key::temperature, temperature[0]);
            set(gpu_key::powerDraw, temperature[1]);
        }
        auto word = words.rbegin();
        for (const Text key : Words{gpu_key::utilisation, "memory_used_percent", gpu_key::powerLimit,
                                    "performance_level", "fan_speed"}) {
            set(key, *word++);
        }
    }

    void readHardwareRow(const Words& words) {
        const auto bus = std::ranges::find_if(words, [](Text word) { return !pciAddress(word).empty(); });
        if (bus != words.end()) {
            select(words.front(), *bus);
            set("vbios_version", bus[-1]);
        }
    }

    void readValue(Text number, Text text) {
        static const Fields fields{{"Card series", {}, gpu_key::name},
                                   {"Card Series", {}, gpu_key::name},
                                   {"Device Name", {}, gpu_key::name},
                                   {"VBIOS version", {}, "vbios_version"},
                                   {"Serial Number", {}, "serial"},
                                   {"Temperature (Sensor edge)*", {}, gpu_key::temperature},
                                   {"Temperature (Sensor junction)*", {}, gpu_key::temperature},
                                   {"Temperature (Sensor memory)*", {}, "memory_temperature"},
                                   {"Average Graphics Package Power*", {}, gpu_key::powerDraw},
                                   {"Current Socket Graphics Package Power*", {}, gpu_key::powerDraw},
                                   {"Max Graphics Package Power*", {}, gpu_key::powerLimit},
                                   {"GPU use (%)", {}, gpu_key::utilisation},
                                   {"Performance Level", {}, "performance_level"},
                                   {"PCIe Replay Count", {}, "pcie_replays"},
                                   {"VRAM Total Memory (B)", {}, gpu_key::memoryTotal},
                                   {"VRAM Total Used Memory (B)", {}, gpu_key::memoryUsed}};
        const Pair pair = splitPair(text, ':').value_or(Pair());
        if (!isDigits(number)) {
            return;
        }
        select(number, pair.name == "PCI Bus" ? pair.value : Text());
        const Field* field = findField(fields, pair.name);
        if (field != nullptr && pair.name.ends_with("(B)") && isDigits(pair.value)) {
            set(field->key, numberText(std::round(leadingNumber(pair.value) / (1024 * 1024))) + " MiB");
        } else if (field != nullptr) {
            set(field->key, pair.value);
        }
    }

    GpuReadings& m_gpus;
    LineNumber m_line;
    Table m_table = Table::Other;
    bool m_foundGpus = false;
};

} // namespace

std::size_t readRocmSmi(const Input& input, Output& output) {
    constexpr std::size_t longestUnknownRun = 40;
    const auto isTitle = [](Text text) {
        return text.starts_with('=') && contains(text, "ROCm System Management Interface");
    };
    if (!isTitle(input.first)) {
        return 0;
    }
    output.gpus().begin("rocm", input.line());
    RocmReader reader(output.gpus());
    std::size_t end = 1;
    for (std::size_t at = 1; at < input.lines.size() && at < end + longestUnknownRun && !isTitle(input.text(at));
         ++at) {
        end = reader.read(input.text(at), input.line(at)) ? at + 1 : end;
        if (contains(input.text(at), "End of ROCm SMI Log")) {
            if (reader.foundGpus()) {
                addGpuListing(input, output);
            }
            return at + 1;
        }
    }
    return end;
}

} // namespace oddnode::formats
