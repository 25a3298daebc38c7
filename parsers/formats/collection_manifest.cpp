#include "parsers/formats/format.h"

// oddnode-collection.tsv, in which `oddnode collect` says what became of each item: "item, area, status, detail".

namespace oddnode::formats {

std::size_t readCollectionManifest(const Input& input, Output& output) {
    constexpr Text heading = "oddnode-collection\t";
    if (!input.first.starts_with(heading)) {
        return 0;
    }
    if (trimmed(input.first.substr(heading.size())) != "1") {
        output.addProblem("This manifest is of a later version than 1, so what the collection lacks is not known. "
                          "Upgrade oddnode to read it.");
        return input.lines.size();
    }
    static const std::map<Text, Gap::Cause> causes{{"absent", Gap::Cause::Absent},
                                                   {"denied", Gap::Cause::Denied},
                                                   {"timed-out", Gap::Cause::TimedOut},
                                                   {"failed", Gap::Cause::Failed},
                                                   {"unreachable", Gap::Cause::Unreachable}};
    std::size_t at = 1;
    for (; at < input.lines.size(); ++at) {
        const Words fields = split(input.text(at), '\t');
        if (fields.size() < 3) {
            break;
        }
        if (fields[2] != "collected") {
            // However a whole node failed, what it did not send is unknown.
            const auto cause = causes.find(fields[0] == "node" ? "unreachable" : fields[2]);
            output.document().gaps.push_back({Atom(fields[1]), toQString(fields[0]),
                                              cause == causes.end() ? Gap::Cause::Failed : cause->second,
                                              input.line(at)});
        }
    }
    // The node's row comes last. A script that a site ran by itself may have been stopped before it.
    if (!input.text(at - 1).starts_with("node\t")) {
        output.addCutOff("The collection's manifest", input.line(at - 1));
    }
    return at;
}

} // namespace oddnode::formats
