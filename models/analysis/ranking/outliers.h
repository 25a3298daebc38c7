#pragma once

#include "models/analysis/ranking/peers.h"

namespace oddnode {

struct Sample {
    NodeId node;
    double value = 0;
    /// Whatever the caller needs to find its source again.
    std::size_t tag = 0;
};

struct Outliers {
    /// The most extreme first.
    std::vector<Sample> samples;
    /// The rest, from the nearest to the farthest.
    std::vector<Sample> usual;
};

/// How far an outlier must lie beyond every usual sample.
struct Distance {
    double gap = 0;
    double ratio = 1;
    /// Above this, less than half the gap will do.
    std::optional<double> limit;
};

enum class Tail : std::uint8_t { High, Low };

/// The samples of a minority of nodes, or of nodes not marked good, that an empty stretch parts from all the others.
/// More peers fill the usual range in, so a large fleet makes this test stricter, not louder.
Outliers findOutliers(std::vector<Sample> samples, Tail tail, const Distance& distance, const Peers& peers);

/// The distinct nodes, sorted.
std::vector<NodeId> nodesOf(const std::vector<Sample>& samples);

/// Zero for no values.
double median(std::vector<double> values);

} // namespace oddnode
