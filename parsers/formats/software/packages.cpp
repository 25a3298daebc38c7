#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

struct Package {
    Text name;
    Text version;
    /// dpkg's state, such as "ii".
    Text state;
};

void addPackage(Output& output, Text name, Text version, LineNumber line, std::optional<Text> value = {}) {
    output.add({concat({"package/", name}), name, version, line, Kind::Version, "package", value, Repeat::Collect});
}

/// A list without the packages that every system has is an excerpt.
bool isWholeSystem(const Rows<Package>& rows) {
    std::set<Text> found;
    for (const auto& [package, line] : rows.all) {
        if (isOneOf(package.name, "bash glibc libc6 systemd coreutils zlib zlib1g")) {
            found.insert(package.name);
        }
    }
    return found.size() >= 2;
}

/// "name-version-release.arch", and perhaps the date that --last and sosreports add.
std::optional<Package> rpmRow(Text text) {
    Text word = takeWord(text);
    const std::size_t dot = word.rfind('.');
    if (dot != nowhere &&
        isOneOf(word.substr(dot + 1), "x86_64 noarch aarch64 ppc64le ppc64 i686 i586 i386 s390x (none)")) {
        word = word.substr(0, dot);
    } else if (!word.starts_with("gpg-pubkey-")) {
        return std::nullopt;
    }
    const std::size_t release = word.rfind('-');
    const std::size_t version = release == nowhere || release == 0 ? nowhere : word.rfind('-', release - 1);
    const bool restIsDate = text.empty() || isOneOf(firstWord(text), "Mon Tue Wed Thu Fri Sat Sun");
    if (version == nowhere || !restIsDate || !isName(concat({"_", word.substr(0, version)}), "+-.")) {
        return std::nullopt;
    }
    // A kernel's release, 5.14.0-362.el9.x86_64, has the same shape but for its name.
    const Package package{word.substr(0, version), word.substr(version + 1)};
    return std::ranges::any_of(package.name, isLetter) ? std::optional(package) : std::nullopt;
}

std::optional<Package> dpkgRow(Text text) {
    const Text state = takeWord(text);
    if (state.size() < 2 || state.size() > 3 || !contains("uihrp", state.substr(0, 1)) ||
        !contains("ncHUFWti", state.substr(1, 1)) || (state.size() == 3 && state[2] != 'R')) {
        return std::nullopt;
    }
    const Package package{before(takeWord(text), ":"), takeWord(text), state};
    const bool isRow = package.version == "<none>" || (!package.version.empty() && isDigit(package.version.front()));
    return isRow ? std::optional(package) : std::nullopt;
}

bool isDpkgHeader(Text text) {
    return text.starts_with("Desired=Unknown") || text.starts_with("| Status=") || text.starts_with("|/ Err?=") ||
           text.starts_with("||/ Name") || text.starts_with("+++-=");
}

/// Older dpkg cuts versions to fit the terminal. Several that fill the column give it away.
std::size_t cutVersionWidth(Text rule, const Rows<Package>& rows) {
    const Words columns = split(rule, '-');
    std::set<Text> filling;
    for (const auto& [package, line] : rows.all) {
        if (columns.size() > 2 && package.version.size() == columns[2].size()) {
            filling.insert(package.version);
        }
    }
    return filling.size() >= 3 ? columns[2].size() : nowhere;
}

bool startsRpmInfo(const Input& input, std::size_t at) {
    const Text next = input.text(at + 1);
    return startsWithWords(input.text(at), "Name :") &&
           (startsWithWords(next, "Version :") || startsWithWords(next, "Epoch :"));
}

} // namespace

std::size_t readRpmList(const Input& input, Output& output) {
    const auto rows = readRows(input, 0, rpmRow);
    if (!input.isEnough(rows.all.size(), 3)) {
        return 0;
    }
    for (const auto& [package, line] : rows.all) {
        addPackage(output, package.name, package.version, line);
    }
    if (isWholeSystem(rows)) {
        addListing(input, output, rows, "package");
    }
    return rows.end;
}

std::size_t readRpmInfo(const Input& input, Output& output) {
    static const Fields fields{{"Name"},         {"Epoch"},      {"Version"},    {"Release"},     {"Architecture"},
                               {"Install Date"}, {"Group"},      {"Size"},       {"License"},     {"Signature"},
                               {"Source RPM"},   {"Build Date"}, {"Build Host"}, {"Relocations"}, {"Packager"},
                               {"Vendor"},       {"URL"},        {"Bug URL"},    {"Summary"},     {"Description"}};
    if (!startsRpmInfo(input, 0)) {
        return 0;
    }
    const PairBlock block =
        readPairs(input, 1, fields, {.isHeading = [](Text text) { return startsWithWords(text, "Name :"); }});
    const Pair version = block.find("Version");
    const Text release = firstWord(block.find("Release").value);
    if (release.empty() || version.value.empty()) {
        return 0;
    }
    // The epoch is left out, as rpm -qa leaves it out.
    addPackage(output, firstWord(after(input.first, ":")), concat({firstWord(version.value), "-", release}),
               version.line);
    return block.end;
}

std::size_t readDpkgList(const Input& input, Output& output) {
    std::size_t start = 0;
    while (start < 5 && isDpkgHeader(input.text(start))) {
        ++start;
    }
    if (start == 0 && !input.first.starts_with("ii ") && !input.first.starts_with("hi ") &&
        !input.first.starts_with("rc ")) {
        return 0;
    }
    const auto rows = readRows(input, start, dpkgRow);
    if (start == 0 && !input.isEnough(rows.all.size(), 2)) {
        return 0;
    }
    const std::size_t cutWidth = start == 0 ? nowhere : cutVersionWidth(input.text(start - 1), rows);
    for (const auto& [package, line] : rows.all) {
        if (package.state[1] == 'i') {
            addPackage(output, package.name, package.version, line,
                       concat({package.version, package.version.size() == cutWidth ? "..." : ""}));
        } else if (package.state[1] != 'n' && package.state[1] != 'c') {
            addPackage(output, package.name, concat({package.version, " (not configured: ", package.state, ")"}), line);
        }
    }
    if (isWholeSystem(rows)) {
        addListing(input, output, rows, "package");
    }
    return rows.end;
}

} // namespace oddnode::formats
