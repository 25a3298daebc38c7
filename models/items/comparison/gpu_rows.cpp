#include "models/items/comparison/gpu_rows.h"

#include "models/items/comparison/pair_differences.h"
#include "models/items/matrix/cell_text.h"

namespace oddnode {
namespace {

class GpuTable {
public:
    GpuTable(const Analysis& analysis, const std::vector<std::vector<AlignedGpu>>& fleet,
             const std::vector<NodeId>& nodes)
        : m_facts(analysis.facts.get()), m_fleet(&fleet), m_nodes(nodes),
          m_differences(analysis, nodes.front(), nodes.back()) {}

    [[nodiscard]] ComparisonRows rows() const {
        std::map<Atom, QString> labels;
        for (const NodeId node : m_nodes) {
            for (const AlignedGpu& gpu : (*m_fleet)[node.index]) {
                labels.try_emplace(gpu.slot, gpu.label());
            }
        }
        ComparisonRows rows;
        for (const char* key : {"gpu/error", "gpu/driver_version", "gpu/cuda_version", "gpu/count"}) {
            if (const FactRow* row = m_facts->find(Atom(key))) {
                addFact(rows, *row, factHeading(*row));
            }
        }
        for (const auto& [slot, label] : labels) {
            rows.push_back(deviceRow(slot, label));
        }
        return rows;
    }

private:
    [[nodiscard]] const AlignedGpu* gpuAt(NodeId node, Atom slot) const {
        const std::vector<AlignedGpu>& gpus = (*m_fleet)[node.index];
        const auto gpu = std::ranges::find(gpus, slot, &AlignedGpu::slot);
        return gpu == gpus.end() ? nullptr : &*gpu;
    }

    [[nodiscard]] ComparisonRow factRow(const FactRow& fact, const QString& label) const {
        ComparisonRow row{.cells = {{label}}, .noteKind = Anchor::Kind::Cell};
        QStringList details;
        for (const NodeId node : m_nodes) {
            const Cell cell = m_facts->cell(fact, node);
            row.cells.push_back({.text = cellText(cell), .tone = cellTone(cell), .noteKey = fact.key.text()});
            if (cell.evidence.document) {
                row.cells.back().evidence = cell.evidence;
            }
            details << m_facts->incident().node(node).name + ": " + cellSentence(cell);
        }
        row.detail = details.join('\n');
        row.change = m_differences.of(fact);
        if (isDifference(row.change)) {
            for (ComparisonCell& cell : row.cells | std::views::drop(1)) {
                cell.marked = {{0, cell.text.size()}};
            }
        }
        return row;
    }

    void addFact(ComparisonRows& rows, const FactRow& fact, const QString& label) const {
        if (std::ranges::any_of(m_nodes, [&](NodeId node) { return m_facts->cell(fact, node).fact != nullptr; })) {
            rows.push_back(factRow(fact, label));
        }
    }

    /// Temperature, power and memory in use, then the model.
    static QString summary(const AlignedGpu& gpu) {
        QStringList parts;
        for (const auto& [key, unit] : {std::pair{gpu_key::temperature, " °C"}, std::pair{gpu_key::powerDraw, " W"},
                                        std::pair{gpu_key::memoryUsed, " MiB"}}) {
            if (const Fact* fact = gpu.attribute(key); fact != nullptr && !std::isnan(fact->number)) {
                parts << QString::number(fact->number, 'f', 0) + QString(unit);
            }
        }
        if (const Fact* name = gpu.attribute(gpu_key::name)) {
            parts << name->printed.text();
        }
        return parts.join(", ");
    }

    [[nodiscard]] ComparisonRow deviceRow(Atom slot, const QString& label) const {
        const std::string key = "gpu/" + slot.string();
        const FactRow* presence = m_facts->find(Atom(key));
        ComparisonRow row = presence != nullptr ? factRow(*presence, label) : ComparisonRow{.cells = {{label}}};
        row.cells.resize(1 + m_nodes.size());
        std::map<Atom, Atom> attributes;
        ComparisonRow users{.cells = std::vector<ComparisonCell>(row.cells.size())};
        for (std::size_t side = 0; side < m_nodes.size(); ++side) {
            const AlignedGpu* gpu = gpuAt(m_nodes[side], slot);
            if (gpu == nullptr) {
                continue;
            }
            row.cells[side + 1].text = summary(*gpu);
            row.cells[side + 1].marked.clear();
            for (const auto& [device, document] : gpu->readings) {
                for (const Fact& attribute : device->attributes) {
                    attributes.try_emplace(attribute.key, attribute.label);
                }
                addUsers(users.cells[side + 1], *device,
                         {m_nodes[side], m_facts->incident().node(m_nodes[side]).documents[document]});
            }
        }
        for (const auto& [attribute, name] : attributes) {
            if (const FactRow* fact = m_facts->find(Atom(key + '/' + attribute.string()))) {
                addFact(row.children, *fact, name.text());
            }
        }
        std::ranges::stable_partition(row.children, isDifference, &ComparisonRow::change);
        if (!std::ranges::all_of(users.cells, &QString::isEmpty, &ComparisonCell::text)) {
            users.cells.front().text = "processes";
            row.children.push_back(users);
        }
        row.expanded = countDifferences(row.children) > 0;
        return row;
    }

    static void addUsers(ComparisonCell& cell, const GpuDevice& device, Evidence evidence) {
        if (cell.evidence || device.processes.empty()) {
            return;
        }
        QStringList names;
        for (const GpuProcess& process : device.processes) {
            names << process.name.text() + QString(" (pid %1)").arg(process.pid);
        }
        evidence.line = device.processes.front().line;
        cell = {.text = names.join(", "), .evidence = evidence};
    }

    const FactTable* m_facts;
    const std::vector<std::vector<AlignedGpu>>* m_fleet;
    std::vector<NodeId> m_nodes;
    PairDifferences m_differences;
};

} // namespace

ComparisonRows gpuRows(const Analysis& analysis, const std::vector<std::vector<AlignedGpu>>& fleet,
                       const std::vector<NodeId>& nodes) {
    return GpuTable(analysis, fleet, nodes).rows();
}

} // namespace oddnode
