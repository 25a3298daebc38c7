#pragma once

#include "models/domain/fact.h"
#include "parsers/formats/shapes/words.h"

namespace oddnode::formats {

/// How a printed value becomes canonical, and so how it compares.
enum class Kind : std::uint8_t {
    Plain,
    Lower,
    Switch, ///< "on" or "off", however it is spelt
    Whole,  ///< the leading number, rounded: "250W" and "250.00 W" agree
    Version,
    Members, ///< a set, separated by commas or spaces
    SearchPath,
    Capacity,
    Gauge,
    Counter,
    Identity,
    Ignored,
};

/// What to do when a document gives a key again.
enum class Repeat : std::uint8_t { KeepFirst, KeepLast, Collect };

/// A fact as a format reads it.
struct Entry {
    Text key;
    Text label;
    Text printed;
    LineNumber line;
    Kind kind = Kind::Plain;
    Text listing;
    /// What the canonical form is made from, when that is not `printed`.
    std::optional<Text> value;
    Repeat repeat = Repeat::KeepFirst;
};

Fact makeFact(const Entry& entry);
/// The canonical form of a set.
std::string setOf(Words members);

} // namespace oddnode::formats
