#pragma once

#include "parsers/formats/shapes/pairs.h"

namespace oddnode::formats {

/// "NAME=value" as a shell takes it, perhaps after `export` or `declare -x`, whose quotes are then removed.
std::optional<Pair> shellAssignment(Text text, LineNumber line = {});

/// The shell assignments from the first line on.
struct Assignments {
    std::vector<Pair> all;
    std::size_t end = 0;
};

/// Passes over the further lines of exported functions and of values with line breaks.
Assignments readAssignments(const Input& input);

/// Adds a variable of the node's environment, or of the process that the document describes.
void addVariable(const Input& input, Output& output, const Pair& variable);
/// Whether the names are those of an environment and not of a settings file.
bool looksLikeEnvironment(const std::vector<Pair>& assignments);

} // namespace oddnode::formats
