#include "parsers/formats/shapes/rows.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

/// Units that come and go with logins, jobs and containers, or are named after the node's own disks.
constexpr Text transientUnits =
    "*.device *.scope user@* user-* run-* var-lib-docker-* var-lib-kubelet-* sshd@* ssh@* "
    "systemd-fsck@* systemd-coredump@* lvm2-pvscan@* blockdev@* dev-disk-* snap-*.mount proc-sys-fs-binfmt_misc.mount";

struct Unit {
    Text name;
    Text active;
    Text sub;
};

std::optional<Unit> unitRow(Text text) {
    Text name = takeWord(text);
    // The mark before a failed unit is one character, in ASCII or not.
    name = name.size() <= 3 ? takeWord(text) : name;
    const Text load = takeWord(text);
    if (load != "loaded" && load != "not-found" && load != "masked" && load != "bad-setting" && load != "error") {
        return std::nullopt;
    }
    const Unit unit{name, takeWord(text), takeWord(text)};
    return contains(name, ".") && !unit.sub.empty() && isOneOf(unit.active, "*active failed *activating reloading")
               ? std::optional(unit)
               : std::nullopt;
}

void addUnit(Output& output, const Unit& unit, LineNumber line) {
    const bool isTransient = isOneOf(unit.name, transientUnits);
    const std::string state =
        unit.active == unit.sub ? std::string(unit.active) : concat({unit.active, " (", unit.sub, ")"});
    // A socket is "listening" or "running", and a timer "waiting" or "running", as its work comes.
    output.add({concat({"unit/", unit.name}), unit.name, state, line, isTransient ? Kind::Identity : Kind::Plain,
                isTransient ? "" : "unit", unit.name.ends_with(".service") ? Text(state) : unit.active});
}

} // namespace

std::size_t readSystemdUnits(const Input& input, Output& output) {
    const bool hasHeader = startsWithWords(input.first, "UNIT LOAD ACTIVE SUB");
    const bool isEmpty = input.first.starts_with("0 loaded units listed");
    const auto rows = readRows(input, hasHeader ? 1 : 0, unitRow);
    if (!hasHeader && !isEmpty && rows.all.empty()) {
        return 0;
    }
    Words failed;
    for (const auto& [unit, line] : rows.all) {
        // Only --all lists inactive units. Leaving them out lets it compare with the plain listing.
        if (unit.active != "inactive") {
            addUnit(output, unit, line);
        }
        if (unit.active == "failed") {
            failed.push_back(unit.name);
        }
    }
    const std::size_t end = skipWhile(input, rows.end, [](Text text) {
        return startsWithWords(text, "LOAD =") || startsWithWords(text, "ACTIVE =") || startsWithWords(text, "SUB =") ||
               text.starts_with("Legend: LOAD") || startsWithWords(text, "ACTIVE →") ||
               startsWithWords(text, "SUB →") || contains(text, " loaded units listed") ||
               text.starts_with("To show all installed unit files");
    });
    if (failed.size() == rows.all.size()) {
        // With --failed a healthy node lists nothing, so there is no unit to compare but the list itself.
        std::erase_if(failed, [](Text name) { return isOneOf(name, transientUnits); });
        output.add({"unit/failed", "the list of failed units", failed.empty() ? "none" : join(failed, ", "),
                    rows.all.empty() ? input.line() : rows.all.front().second, Kind::Members});
    } else if (std::ranges::any_of(rows.all,
                                   [](const auto& row) { return row.first.name == "systemd-journald.service"; })) {
        addListing(input, output, rows, "unit");
    }
    return end;
}

} // namespace oddnode::formats
