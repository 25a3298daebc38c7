#include "models/items/comparison/process_rows.h"

#include "models/analysis/process_identity.h"

namespace oddnode {
namespace {

QString describe(const Process& process) {
    QStringList parts;
    if (process.pid) {
        parts << QString("pid %1").arg(*process.pid);
    }
    parts << process.user.text() << (process.state.empty() ? QString() : "state " + process.state.text());
    if (process.cpuPercent) {
        parts << QString("%1% CPU").arg(*process.cpuPercent);
    }
    if (process.residentKib) {
        parts << QString("%1 MiB").arg(*process.residentKib / 1024);
    }
    parts << process.command.text() + (process.commandIncomplete ? " (cut short)" : "");
    parts.removeAll({});
    return parts.join(", ");
}

ComparisonRows rowsOf(const Incident& incident, const std::array<NodeProcesses, 2>& listings,
                      const std::vector<ProcessPair>& pairs) {
    ComparisonRows rows;
    for (const ProcessPair& pair : pairs) {
        ComparisonRow row{.change = pair.change, .noteKind = Anchor::Kind::Process};
        QStringList details;
        for (const std::size_t side : {0, 1}) {
            const NodeProcesses& listing = listings[side];
            if (listing.tree == nullptr) {
                continue;
            }
            ComparisonCell& cell = row.cells.emplace_back(
                ComparisonCell{pair.commands[side], isDifference(pair.change) ? pair.changed[side] : TextSpans()});
            if (const Process* process = pair.processes[side]) {
                cell.evidence = {listing.node, listing.document, process->line};
                cell.noteKey = programName(process->command).text();
                details << incident.node(listing.node).name + ": " + describe(*process);
            } else if (cell.text.isEmpty()) {
                cell = {.text = "–", .tone = Tone::Muted};
            }
            cell.indented = true;
        }
        row.cells.push_back({.text = pair.summary});
        if (!isDifference(pair.change)) {
            row.cells.back().tone = Tone::Muted;
        }
        row.detail = details.join('\n');
        row.expanded = !details.isEmpty();
        row.children = rowsOf(incident, listings, pair.children);
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace

ComparisonRows processRows(const FactTable& facts, const std::array<NodeProcesses, 2>& listings) {
    return rowsOf(facts.incident(), listings, alignProcesses(facts, listings[0], listings[1]));
}

} // namespace oddnode
