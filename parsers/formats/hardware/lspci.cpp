#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

namespace oddnode::formats {
namespace {

bool isDevice(Text text) {
    if (text.size() < 14 || (text[2] != ':' && text[4] != ':' && text[5] != ':')) {
        return false;
    }
    const Text address = takeWord(text);
    return !pciAddress(address).empty() && contains(text, ": ");
}

/// Where a paste lost the indentation, the details reach to the last line that is surely one.
std::size_t endOfDetails(const Input& input, std::size_t device) {
    constexpr std::size_t longestUnknownRun = 30;
    std::size_t end = endOfIndented(input, device);
    const bool isFlat = end == device + 1;
    for (std::size_t at = end; isFlat && at < end + longestUnknownRun && !isDevice(input.text(at)); ++at) {
        const Text text = input.text(at);
        const bool isDetail = isOneOf(firstWord(text), "Subsystem: Capabilities: Lnk*: ACSCtl:") ||
                              text.starts_with("Kernel driver in use:") || text.starts_with("Kernel modules:");
        end = isDetail ? at + 1 : end;
    }
    return end;
}

/// Without what only -nn and -v add.
std::string plainName(Text description) {
    static const RE2 extras(R"( \[[0-9a-f]{4}:[0-9a-f]{4}\]| \(prog-if .*| \(rev ..\))");
    std::string name(description);
    RE2::GlobalReplace(&name, extras, "");
    return name;
}

void addDetail(Output& output, const Subject& subject, const Pair& pair, bool savesPower) {
    static const Fields fields{{"Kernel driver in use", Kind::Plain, "driver"},
                               {"NUMA node", Kind::Plain, "numa_node", "NUMA node"},
                               {"ACSCtl", Kind::Members, "acs", "ACS control"}};
    if (pair.name != "LnkSta") {
        addField(output, subject, fields, pair);
        return;
    }
    const auto wordAfter = [&pair](Text mark) {
        return Pair{{}, before(firstWord(after(pair.value, mark)), ","), pair.line};
    };
    addField(output, subject, {.kind = savesPower ? Kind::Identity : Kind::Plain, .key = "link_speed"},
             wordAfter("Speed "));
    addField(output, subject, {.kind = Kind::Plain, .key = "link_width"}, wordAfter("Width "));
}

} // namespace

std::size_t readLspci(const Input& input, Output& output) {
    std::size_t at = 0;
    bool hasRoot = false;
    while (isDevice(input.text(at))) {
        Text text = input.text(at);
        const std::string address = pciAddress(takeWord(text));
        const Text shortAddress = Text(address).substr(address.starts_with("0000:") ? 5 : 0);
        const Text description = after(text, ": ");
        const Text type = before(text, ": ");
        const Subject subject{concat({"pci/", address, "/"}), concat({"PCI device ", shortAddress, " "})};
        output.add({"pci/" + address, trimmed(subject.label), description, input.line(at), Kind::Plain, "pci",
                    plainName(description)});
        addField(output, subject, {.kind = Kind::Plain, .key = "revision"},
                 {{}, before(after(description, "(rev "), ")"), input.line(at)});
        hasRoot = hasRoot || contains(type, "bridge");
        // An idle GPU slows its link, and that of the bridge above it.
        const bool savesPower = isOneOf(firstWord(type), "VGA 3D Display PCI Audio Processing");
        for (const std::size_t end = endOfDetails(input, at); ++at < end;) {
            addDetail(output, subject, splitPair(input.text(at), ':', input.line(at)).value_or(Pair()), savesPower);
        }
    }
    if (hasRoot && !contains(input.command, " -s") && !contains(input.command, " -d")) {
        output.addListing(input, "pci");
    }
    return at;
}

} // namespace oddnode::formats
