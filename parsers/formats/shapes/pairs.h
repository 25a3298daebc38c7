#pragma once

#include "parsers/formats/format.h"

namespace oddnode::formats {

/// One name that a tool prints, and the fact that it gives.
struct Field {
    /// As printed. A final * stands for any ending.
    Text name;
    Kind kind = Kind::Ignored;
    /// The end of the key. Made from the name when empty.
    Text key;
    /// The key with spaces when empty.
    Text label;
    /// Gives the part of the printed value that is compared.
    Text (*clean)(Text) = nullptr;
};

using Fields = std::vector<Field>;

/// What a group of fields describes: {"ib/mlx5_0/1/", "mlx5_0 port 1 "}.
struct Subject {
    std::string key;
    std::string label;
    /// Follows the field's label: " of slurmd".
    std::string labelEnd;
};

/// "name: value", both trimmed.
struct Pair {
    Text name;
    Text value;
    LineNumber line;
    /// The further lines of a value that the tool wrapped.
    TextLines wrapped;
};

std::optional<Pair> splitPair(Text text, char separator, LineNumber line = {});
const Field* findField(const Fields& fields, Text name);
/// Adds the pair as the field describes it. An empty value adds nothing.
void addField(Output& output, const Subject& subject, const Field& field, const Pair& pair);
/// The same for the field of that name, if there is one.
void addField(Output& output, const Subject& subject, const Fields& fields, const Pair& pair);

/// A run of "name: value" lines. Indentation is not needed, since web pages lose it.
struct PairBlock {
    /// Only those with a field.
    std::vector<Pair> pairs;
    std::size_t end = 0;

    [[nodiscard]] Pair find(Text name) const;
    void addTo(Output& output, const Subject& subject, const Fields& fields) const;
};

struct PairSyntax {
    char separator = ':';
    /// Whether a line ends the block.
    bool (*isHeading)(Text) = nullptr;
    /// Whether a line goes on with the value above it.
    bool (*continues)(const Pair& pair, Text above, Text line) = nullptr;
};

/// Reads from `start` to the last known field. Other lines between fields are passed over, as are indented ones
/// after them.
PairBlock readPairs(const Input& input, std::size_t start, const Fields& fields, const PairSyntax& syntax = {});

/// A format that is one such block, with at least `usual` known fields from its first line on.
std::size_t readPairFormat(const Input& input, Output& output, const Subject& subject, const Fields& fields,
                           std::size_t usual);

} // namespace oddnode::formats
