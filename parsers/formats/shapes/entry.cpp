#include "parsers/formats/shapes/entry.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

constexpr Text separator(&listSeparator, 1);

Comparison comparisonOf(Kind kind) {
    switch (kind) {
    case Kind::Version:
        return Comparison::Version;
    case Kind::Members:
        return Comparison::Set;
    case Kind::SearchPath:
        return Comparison::OrderedList;
    case Kind::Capacity:
        return Comparison::Capacity;
    case Kind::Gauge:
        return Comparison::Gauge;
    case Kind::Counter:
        return Comparison::Counter;
    case Kind::Identity:
        return Comparison::Identity;
    default:
        return Comparison::Exact;
    }
}

std::string switchState(Text text) {
    std::string word = lowered(text);
    if (isOneOf(word, "enabled yes true")) {
        return "on";
    }
    return isOneOf(word, "disabled no false") ? "off" : word;
}

/// A folder that is named again changes nothing, and profiles that are read twice do that.
std::string searchPath(Text text) {
    Words folders;
    std::unordered_set<Text> seen;
    for (const Text folder : split(text, ':')) {
        if (!folder.empty() && seen.insert(folder).second) {
            folders.push_back(folder);
        }
    }
    return join(folders, separator);
}

std::string canonical(Text text, Kind kind, double number) {
    switch (kind) {
    case Kind::Lower:
        return lowered(squeezed(text));
    case Kind::Switch:
        return switchState(text);
    case Kind::SearchPath:
        return searchPath(text);
    case Kind::Members: {
        std::string spaced(text);
        std::ranges::replace(spaced, ',', ' ');
        return setOf(splitWords(spaced));
    }
    default:
        break;
    }
    if (std::isnan(number)) {
        return squeezed(text);
    }
    return numberText(kind == Kind::Whole ? std::round(number) : number);
}

} // namespace

std::string setOf(Words members) {
    std::ranges::sort(members);
    members.erase(std::ranges::unique(members).begin(), members.end());
    return join(members, separator);
}

Fact makeFact(const Entry& entry) {
    const Text source = entry.value.value_or(entry.printed);
    const bool numeric = entry.kind == Kind::Whole || entry.kind == Kind::Capacity || entry.kind == Kind::Gauge ||
                         entry.kind == Kind::Counter;
    Fact fact{.key = Atom(entry.key),
              .label = Atom(entry.label),
              .printed = Atom(entry.printed),
              .listing = Atom(entry.listing),
              .number = numeric ? leadingNumber(source) : NAN,
              .line = entry.line,
              .comparison = comparisonOf(entry.kind)};
    const std::string value = canonical(source, entry.kind, fact.number);
    fact.value = value == entry.printed ? fact.printed : Atom(Text(value));
    return fact;
}

} // namespace oddnode::formats
