#include "models/analysis/ranking/outliers.h"

namespace oddnode {
namespace {

bool isFarEnough(double odd, double nearest, const Distance& distance) {
    constexpr double shareAboveLimit = 0.4;
    const auto [low, high] = std::minmax(odd, nearest);
    const bool isAlarming = distance.limit && odd >= *distance.limit && odd > nearest;
    return high > low && high - low >= distance.gap * (isAlarming ? shareAboveLimit : 1) &&
           (distance.ratio <= 1 || std::abs(high) >= std::abs(low) * distance.ratio);
}

/// Whether the value lies outside the scatter of the usual samples, by more the more of them were tested.
bool isBeyondScatter(double value, std::span<const Sample> usual) {
    constexpr double deviationsPerMad = 1.4826;
    const double centre = usual[usual.size() / 2].value;
    std::vector<double> deviations;
    deviations.reserve(usual.size());
    for (const Sample& sample : usual) {
        deviations.push_back(std::abs(sample.value - centre));
    }
    const double allowed = std::max(2.0, std::sqrt(std::log(static_cast<double>(usual.size()))));
    return std::abs(value - centre) >= allowed * deviationsPerMad * median(std::move(deviations));
}

} // namespace

Outliers findOutliers(std::vector<Sample> samples, Tail tail, const Distance& distance, const Peers& peers) {
    std::ranges::sort(samples, {}, [&](const Sample& one) { return tail == Tail::High ? -one.value : one.value; });
    const size_t nodeCount = nodesOf(samples).size();
    const auto goodCount = std::ranges::count_if(samples, [&](const Sample& one) { return peers.isGood(one.node); });
    std::set<NodeId> odd;
    std::ptrdiff_t oddGood = 0;
    size_t cut = 0;
    for (size_t count = 1; count < samples.size(); ++count) {
        const Sample& last = samples[count - 1];
        odd.insert(last.node);
        oddGood += peers.isGood(last.node) ? 1 : 0;
        if (peers.hasMarks() ? oddGood * 2 >= goodCount : odd.size() * 2 >= nodeCount) {
            break;
        }
        const bool isAlarming = distance.limit && tail == Tail::High && last.value >= *distance.limit;
        if (isFarEnough(last.value, samples[count].value, distance) &&
            (isAlarming || isBeyondScatter(last.value, std::span(samples).subspan(count)))) {
            cut = count;
        }
    }
    const auto split = samples.begin() + static_cast<std::ptrdiff_t>(cut);
    return cut == 0 ? Outliers() : Outliers{{samples.begin(), split}, {split, samples.end()}};
}

std::vector<NodeId> nodesOf(const std::vector<Sample>& samples) {
    std::vector<NodeId> nodes;
    nodes.reserve(samples.size());
    std::ranges::transform(samples, std::back_inserter(nodes), &Sample::node);
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
}

double median(std::vector<double> values) {
    if (values.empty()) {
        return 0;
    }
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

} // namespace oddnode
