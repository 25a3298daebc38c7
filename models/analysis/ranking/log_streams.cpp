#include "models/analysis/ranking/log_streams.h"

#include "models/analysis/ranking/outliers.h"
#include "models/domain/log_index.h"

namespace oddnode::log_streams {
namespace {

/// The median over the common messages of a node's count against the usual one, which no single flood can move.
void measureVolumes(Stream& stream) {
    std::vector<std::vector<double>> ratios(stream.logs.size());
    for (const std::vector<Use>& uses : stream.uses | std::views::values) {
        if (uses.size() * 2 <= stream.logs.size()) {
            continue;
        }
        std::vector<double> counts;
        std::ranges::transform(uses, std::back_inserter(counts), &Use::count);
        if (const double usual = median(std::move(counts)); usual >= 5) {
            for (const Use& use : uses) {
                ratios[use.log].push_back(use.count / usual);
            }
        }
    }
    const size_t most = std::ranges::max(ratios | std::views::transform(&std::vector<double>::size));
    for (size_t log = 0; log < ratios.size() && most >= 3; ++log) {
        ratios[log].resize(most, 0);
        stream.logs[log].volume = std::max(median(std::move(ratios[log])), 0.01);
    }
}

} // namespace

std::map<QString, Stream> streamsOf(const Incident& incident, const std::vector<NodeId>& nodes) {
    const auto logsOf = [&](NodeId node) {
        return incident.node(node).documents |
               std::views::filter([](const DocumentPtr& one) { return one->log != nullptr; });
    };
    std::map<QString, std::set<NodeId>> owners;
    for (const NodeId node : nodes) {
        for (const DocumentPtr& document : logsOf(node)) {
            owners[document->log->info().stream].insert(node);
        }
    }
    std::map<QString, Stream> streams;
    for (const NodeId node : nodes) {
        for (const DocumentPtr& document : logsOf(node)) {
            const QString& name = document->log->info().stream;
            Stream& stream = streams[owners[name].size() > 1 ? name : QString()];
            if (stream.logs.empty() || stream.logs.back().node != node) {
                stream.logs.push_back({node});
            }
            stream.logs.back().documents.push_back(document);
            for (const TemplateUse& use : document->templateUses) {
                std::vector<Use>& uses = stream.uses[use.templateIndex];
                if (uses.empty() || uses.back().log != stream.logs.size() - 1) {
                    uses.push_back({stream.logs.size() - 1, 0, &use, &document});
                }
                uses.back().count += use.count;
            }
        }
    }
    std::erase_if(streams, [](const auto& named) { return named.second.logs.size() < 2; });
    std::ranges::for_each(streams | std::views::values, measureVolumes);
    return streams;
}

} // namespace oddnode::log_streams
