#pragma once

#include "models/domain/log.h"

#include <array>
#include <string>

namespace oddnode {

/// Stands for a variable part in a shape.
constexpr char maskCharacter = '\x01';
constexpr std::string_view maskToken(&maskCharacter, 1);
/// Only so much of a message decides its template.
constexpr std::size_t longestShapedMessage = 800;

/// A message less the parts that are variable on their face: numbers, addresses, paths, dates and users.
struct Shape {
    Atom program;
    Atom text;
    LogLevel level = LogLevel::Info;

    bool operator==(const Shape&) const = default;
};

struct ShapeHash {
    std::size_t operator()(const Shape& shape) const {
        return (((shape.program.hash() * 31) + shape.text.hash()) * 31) + static_cast<std::size_t>(shape.level);
    }
};

/// The start of a message, up to any line end that rsyslog wrote as #012.
std::string_view shapedPartOf(std::string_view message);

using FoldedMessage = std::array<char, longestShapedMessage + 1>;
/// Quickly shortens each word that has a digit or starts with a slash to one character. Messages that fold to the same
/// text have the same shape: the indexer's cache relies on that.
std::string_view foldVariables(std::string_view message, FoldedMessage& buffer);

Shape shapeOf(std::string_view program, std::string_view message, std::optional<LogLevel> statedLevel);

/// Words, and each mark or run of blanks between them.
std::vector<std::string_view> tokensOf(std::string_view text);
bool isWordToken(std::string_view token);

} // namespace oddnode
