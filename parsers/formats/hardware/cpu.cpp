#include "parsers/formats/shapes/pairs.h"

#include <algorithm>

// lscpu and /proc/cpuinfo, under the same keys.

namespace oddnode::formats {
namespace {

using enum Kind;

const Subject processor{"cpu/", "CPU "};

/// On a terminal lscpu wraps long lists, even within a word, so that they cannot be put together again.
bool continues(const Pair& pair, Text /*above*/, Text line) {
    return line.find_first_not_of(pair.name == "Flags" ? "abcdefghijklmnopqrstuvwxyz0123456789_ " : "0123456789,-") ==
           nowhere;
}

} // namespace

std::size_t readLscpu(const Input& input, Output& output) {
    static const Fields fields{{"Architecture", Plain},
                               {"CPU op-mode(s)"},
                               {"Address sizes"},
                               {"Byte Order"},
                               {"CPU(s)", Whole, "count"},
                               {"On-line CPU(s) list", Plain, "online", "online list"},
                               {"Off-line CPU(s) list"},
                               {"Thread(s) per core", Whole},
                               {"Core(s) per *", Whole},
                               {"Socket(s)", Plain},
                               {"NUMA node(s)", Whole, "numa_nodes", "NUMA node count"},
                               {"NUMA node*", Plain},
                               {"Vendor ID", Plain, "vendor"},
                               {"CPU family", Plain, "family"},
                               {"Model", Plain, "model_number"},
                               {"Model name", Plain, "model"},
                               {"Stepping", Plain},
                               {"Frequency boost", Switch},
                               {"CPU MHz", Identity, "mhz", "clock"},
                               {"CPU max MHz", Whole, "max_mhz", "maximum clock"},
                               {"CPU min MHz", Whole, "min_mhz", "minimum clock"},
                               {"CPU(s) scaling MHz"},
                               {"BogoMIPS"},
                               {"BIOS *"},
                               {"Virtualization", Plain},
                               {"Virtualization *"},
                               {"Hypervisor vendor", Plain, "hypervisor"},
                               {"L1*"},
                               {"L2*"},
                               {"L3*"},
                               {"Caches*"},
                               {"NUMA"},
                               {"Vulnerabilities"},
                               {"Vulnerability *", Plain},
                               {"Flags", Members}};
    if (!input.isChosen && !input.first.starts_with("Architecture:") && !input.isOutputOf("lscpu")) {
        return 0;
    }
    PairBlock block = readPairs(input, 0, fields, {.continues = continues});
    if (!input.isEnough(block.pairs.size(), 3)) {
        return 0;
    }
    std::erase_if(block.pairs, [](const Pair& pair) { return !pair.wrapped.empty(); });
    block.addTo(output, processor, fields);
    return block.end;
}

std::size_t readCpuinfo(const Input& input, Output& output) {
    static const Fields fields{{"processor"},
                               {"vendor_id", Plain, "vendor"},
                               {"cpu family", Plain, "family"},
                               {"model", Plain, "model_number"},
                               {"model name", Plain, "model"},
                               {"stepping", Plain},
                               {"microcode", Plain},
                               {"flags", Members},
                               {"Features", Members, "flags"},
                               {"siblings"},
                               {"cpu*"},
                               {"CPU *"},
                               {"fpu"},
                               {"bogomips"},
                               {"address sizes"},
                               {"power management"}};
    return input.first.starts_with("processor") ? readPairFormat(input, output, processor, fields, 4) : 0;
}

} // namespace oddnode::formats
