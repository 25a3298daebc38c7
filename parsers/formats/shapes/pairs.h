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

/// Reads from `start` to the last known field. Other lines between fields are passed over, as are indented ones
/// after them. A line for which `isHeading` holds ends the block.
PairBlock readPairs(const Input& input, std::size_t start, const Fields& fields, char separator = ':',
                    bool (*isHeading)(Text) = nullptr);

/// A format that is one such block, with at least `usual` known fields from its first line on.
std::size_t readPairFormat(const Input& input, Output& output, const Subject& subject, const Fields& fields,
                           std::size_t usual);

} // namespace oddnode::formats
