#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"

#include <algorithm>

// What Slurm, LSF and PBS say of their hosts, as scheduler/HOST/ATTRIBUTE.

namespace oddnode::formats {
namespace {

using enum Kind;

Subject hostNamed(Text host) {
    return {concat({"scheduler/", host, "/"}), "the scheduler's ", concat({" for ", host})};
}

/// How full a node is does not make it odd. That it is drained, down or unreachable does.
void addState(Output& output, const Subject& host, const Pair& state, bool isFull = false) {
    if (state.value.empty()) {
        return;
    }
    std::string spaced = lowered(state.value);
    std::ranges::replace_if(spaced, [](char character) { return character == '+' || character == ','; }, ' ');
    Words words = splitWords(spaced);
    std::erase_if(words, [isFull](Text word) {
        return isOneOf(word, "idle mixed allocated completing planned free job-* resv-exclusive busy ok closed_full "
                             "closed_busy closed_excl") ||
               (isFull && word == "closed");
    });
    output.add({host.key + "state",
                host.label + "node state" + host.labelEnd,
                state.value,
                state.line,
                Members,
                {},
                words.empty() ? "in_service" : join(words, ",")});
}

/// Slurm gives memory in MiB, and the others with a unit.
void addAttributes(Output& output, const Subject& host, const Fields& fields, const PairBlock& block) {
    for (const Pair& pair : block.pairs) {
        const Field* field = findField(fields, pair.name);
        if (field != nullptr && field->kind == Capacity && !std::isnan(leadingNumber(pair.value)) &&
            !isDigits(pair.value)) {
            output.add({concat({host.key, field->key}),
                        concat({host.label, field->key, host.labelEnd}),
                        pair.value,
                        pair.line,
                        Capacity,
                        {},
                        numberText(std::round(bytesOf(pair.value) / (1024 * 1024)))});
        } else if (field != nullptr && pair.value != "-") {
            addField(output, host, *field, pair);
        }
    }
}

/// Most nodes print no reason, so "none" stands in for it.
void addReason(Output& output, const Subject& host, const Pair& reason, LineNumber heading) {
    output.add({host.key + "reason",
                host.label + "reason" + host.labelEnd,
                reason.value.empty() ? "none" : reason.value,
                reason.value.empty() ? heading : reason.line,
                Plain,
                {},
                reason.value.empty() ? "none" : before(reason.value, " [")});
}

/// "A=1 B=two words C=3". A reason or comment takes the rest of its line.
void splitSlurmPairs(Text text, LineNumber line, std::vector<Pair>& pairs) {
    const bool isFreeText = isOneOf(before(text, "="), "Reason Comment Extra");
    const std::size_t known = pairs.size();
    for (const Text word : splitWords(text)) {
        const bool startsPair = isUpper(word.front()) && contains(word, "=") && isName(before(word, "="));
        if (startsPair && (!isFreeText || pairs.size() == known)) {
            pairs.push_back({before(word, "="), after(word, "="), line});
        } else if (pairs.size() > known) {
            pairs.back().value = Text(pairs.back().value.begin(), word.end());
        }
    }
}

Text withoutSockets(Text gres) {
    return std::ranges::count(gres, '(') == 1 && gres.ends_with(')') && contains(gres, "(S:") ? before(gres, "(")
                                                                                              : gres;
}

} // namespace

std::size_t readScontrolNode(const Input& input, Output& output) {
    static const Fields fields{{"Arch", Plain, "architecture"},
                               {"CPUTot", Whole, "cpus", "CPU count"},
                               {"CPUAlloc", Identity, "cpus_allocated", "allocated CPU count"},
                               {"CPULoad", Gauge, "load"},
                               {"Sockets", Whole, "sockets", "socket count"},
                               {"CoresPerSocket", Whole, "cores_per_socket"},
                               {"ThreadsPerCore", Whole, "threads_per_core"},
                               {"RealMemory", Capacity, "memory"},
                               {"TmpDisk", Capacity, "tmp_disk", "temporary disk"},
                               {"Gres", Members, "gres", "generic resources", withoutSockets},
                               {"AvailableFeatures", Members, "features"},
                               {"Features", Members, "features"},
                               {"Partitions", Members, "partitions"},
                               {"Version", Version, "version", "slurmd version"},
                               {"OS", Plain, "kernel", {}, [](Text system) { return before(system, " #"); }},
                               {"Weight", Plain},
                               {"BootTime", Identity, "boot_time"}};
    if (!input.first.starts_with("NodeName=") ||
        (!contains(input.first, "CPUAlloc=") && !input.text(1).starts_with("CPUAlloc="))) {
        return 0;
    }
    const std::size_t end = contains(input.first, "CPUAlloc=")
                                ? 1
                                : std::max(endOfIndented(input, 0), skipWhile(input, 1, [](Text text) {
                                               return isUpper(text.front()) && contains(firstWord(text), "=") &&
                                                      !text.starts_with("NodeName=");
                                           }));
    PairBlock block;
    for (std::size_t at = 0; at < end; ++at) {
        splitSlurmPairs(input.text(at), input.line(at), block.pairs);
    }
    const Subject host = hostNamed(block.find("NodeName").value);
    addAttributes(output, host, fields, block);
    if (const Pair state = block.find("State"); !state.value.empty()) {
        addState(output, host, state);
        addReason(output, host, block.find("Reason"), state.line);
    }
    return end;
}

/// bhosts and lshosts.
std::size_t readLsfHosts(const Input& input, Output& output) {
    static const Fields fields{
        {"MAX", Plain, "slots", "slot count"},
        {"NJOBS", Identity, "slots_used", "count of used slots"},
        {"type", Plain, "architecture"},
        {"model", Plain, "model", "host model"},
        {"cpuf", Plain, "cpu_factor", "CPU factor"},
        {"ncpus", Whole, "cpus", "CPU count"},
        {"maxmem", Capacity, "memory"},
        {"maxswp", Capacity, "swap"},
        {"server", Plain, "server", "server role"},
        {"RESOURCES", Members, "features", "resources", [](Text list) { return before(after(list, "("), ")"); }}};
    const bool isBhosts = startsWithWords(input.first, "HOST_NAME STATUS JL/U");
    if (!isBhosts && !startsWithWords(input.first, "HOST_NAME type model")) {
        return 0;
    }
    const Words headings = splitWords(input.first);
    std::size_t end = 1;
    for (; end < input.lines.size(); ++end) {
        Text text = input.text(end);
        PairBlock row;
        for (const Text heading : headings) {
            row.pairs.push_back(
                {heading, heading == "RESOURCES" ? trimmed(std::exchange(text, {})) : takeWord(text), input.line(end)});
        }
        const Text count = row.find(isBhosts ? "NJOBS" : "ncpus").value;
        if (!text.empty() || (!isDigits(count) && count != "-")) {
            break;
        }
        const Subject host = hostNamed(row.pairs.front().value);
        addAttributes(output, host, fields, row);
        // Without -w, bhosts says "closed" both of a host that is full and of one that an admin closed.
        addState(output, host, row.find("STATUS"), leadingNumber(count) > 0);
    }
    return end;
}

/// Torque and PBS Professional.
std::size_t readPbsnodes(const Input& input, Output& output) {
    static const Fields fields{{"np", Whole, "cpus", "CPU count"},
                               {"resources_available.ncpus", Whole, "cpus", "CPU count"},
                               {"gpus", Whole, "gpus", "GPU count"},
                               {"resources_available.ngpus", Whole, "gpus", "GPU count"},
                               {"resources_available.mem", Capacity, "memory"},
                               {"physmem", Capacity, "memory"},
                               {"properties", Members, "features"},
                               {"pbs_version", Version, "version"},
                               {"queue", Plain},
                               {"loadave", Gauge, "load"}};
    const Text next = input.text(1);
    if ((!next.starts_with("state = ") && !next.starts_with("Mom = ")) || !isName(input.first, "-.[]")) {
        return 0;
    }
    const std::size_t end =
        skipWhile(input, 1, [](Text text) { return contains(text, " = ") || text.ends_with(" ="); });
    PairBlock block;
    for (std::size_t at = 1; at < end; ++at) {
        block.pairs.push_back(splitPair(input.text(at), '=', input.line(at)).value_or(Pair()));
    }
    if (block.find("ntype").value.empty() && !input.isChosen) {
        return 0;
    }
    const Pair status = block.find("status");
    for (const Text part : split(status.value, ',')) {
        if (const auto pair = splitPair(part, '=', status.line); pair && isOneOf(pair->name, "physmem loadave")) {
            block.pairs.push_back(*pair);
        }
    }
    const Subject host = hostNamed(input.first);
    addAttributes(output, host, fields, block);
    addState(output, host, block.find("state"));
    addReason(output, host, block.find(next.starts_with("Mom") ? "comment" : "note"), input.line());
    return end;
}

} // namespace oddnode::formats
