#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace oddnode {

/// One row of two sequences laid side by side: a place in either or both.
struct AlignedRow {
    std::optional<std::size_t> left;
    std::optional<std::size_t> right;
    /// Both are there, and their keys are equal.
    bool equal = false;

    bool operator==(const AlignedRow&) const = default;
};

/// Holds every item of both sequences once, in order.
using Alignment = std::vector<AlignedRow>;

/// Hashes that stand for the items of a sequence.
using AlignmentKeys = std::span<const std::size_t>;

/// Puts equal items in one row and each other item in a row of its own. The cost is close to linear: sequences of
/// thousands that have little in common get a good alignment rather than the best.
Alignment alignSequences(AlignmentKeys left, AlignmentKeys right);

/// Within each run of unmatched items, puts those with equal looser keys in one row.
Alignment pairSimilar(const Alignment& alignment, AlignmentKeys left, AlignmentKeys right);

/// Within each run of unmatched items, puts the first of the left beside the first of the right, and so on.
Alignment pairRemaining(const Alignment& alignment);

} // namespace oddnode
