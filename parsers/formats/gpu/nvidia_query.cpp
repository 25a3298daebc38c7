#include "parsers/formats/gpu/gpu_tree.h"
#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

// nvidia-smi -q. A value belongs to the last heading above it, which also holds where a web page lost the indentation.

namespace oddnode::formats {
namespace {

Text busIdOf(Text text) {
    return text.starts_with("GPU ") && !pciAddress(text.substr(4)).empty() ? text.substr(4) : Text();
}

bool isValue(Text text) {
    return contains(text, " : ") || text.ends_with(" :");
}

bool isPreamble(Text text) {
    return isValue(text) && isOneOf(firstWord(text), "Timestamp Driver CUDA KMD Attached HIC");
}

bool starts(const Input& input) {
    if (input.first.starts_with("=====")) {
        return contains(input.first, "NVSMI LOG");
    }
    if (input.first.starts_with("GPU ")) {
        return !busIdOf(input.first).empty() && (isValue(input.text(1)) || isValue(input.text(2)));
    }
    return (input.first.starts_with("Timestamp ") && startsWithWords(input.text(1), "Driver Version :")) ||
           (input.first.starts_with("Attached GPUs") && !busIdOf(input.text(1)).empty());
}

/// Where the lines of the GPU that is named at `start` end.
std::size_t endOfGpu(const Input& input, std::size_t start) {
    const auto isFlatPart = [&](std::size_t at) {
        const Text text = input.text(at);
        const bool isHeading =
            !text.empty() && text.size() < 60 && isLetter(text.front()) && !contains(text, ":") &&
            (isValue(input.text(at + 1)) || isValue(input.text(at + 2)) || isValue(input.text(at + 3)));
        return isHeading || (isValue(text) && !text.starts_with("Timestamp"));
    };
    std::size_t end = endOfIndented(input, start);
    const bool lostIndentation = end == start + 1;
    while (lostIndentation && isFlatPart(end)) {
        ++end;
    }
    return end;
}

/// Returns false if the GPU's full description begins but does not reach the process list, which ends it.
bool readGpu(const Input& input, std::size_t start, std::size_t end, GpuTree& tree) {
    tree.startGpu(busIdOf(input.text(start)), input.line(start));
    std::string heading;
    bool unfinished = false;
    for (std::size_t at = start + 1; at < end; ++at) {
        const auto pair = splitPair(input.text(at), ':');
        const std::string name = slug(pair ? pair->name : input.text(at));
        unfinished = (unfinished || name == "product_name") && !name.ends_with("processes");
        if (name == "accounting_mode") {
            tree.leaveMigDevices();
        }
        if (pair) {
            tree.read(heading, name, pair->value, input.line(at));
        } else {
            heading = name;
            tree.enter(heading, input.line(at));
        }
    }
    return !unfinished;
}

} // namespace

std::size_t readNvidiaQuery(const Input& input, Output& output) {
    if (!starts(input)) {
        return 0;
    }
    GpuTree tree(input, output);
    std::size_t at = input.first.starts_with('=') ? 1 : 0;
    for (; isPreamble(input.text(at)); ++at) {
        tree.read({}, slug(before(input.text(at), ":")), trimmed(after(input.text(at), ":")), input.line(at));
    }
    bool intact = true;
    while (!busIdOf(input.text(at)).empty()) {
        const std::size_t end = endOfGpu(input, at);
        intact = readGpu(input, at, end, tree);
        at = end;
    }
    if (!intact && !input.isFiltered()) {
        output.addCutOff("The output of nvidia-smi -q", input.line(at - 1));
    }
    tree.finish(intact);
    return at;
}

} // namespace oddnode::formats
