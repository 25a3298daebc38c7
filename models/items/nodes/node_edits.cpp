#include "models/items/nodes/node_edits.h"

namespace oddnode {
namespace {

template <typename Value>
void moveEntry(std::map<QString, Value>& map, const QString& from, const QString& to) {
    if (auto entry = map.extract(from)) {
        map.try_emplace(to, entry.mapped());
    }
}

void moveMarks(Marks& marks, const QString& from, const QString& to) {
    if (marks.good.erase(from) > 0) {
        marks.good.insert(to);
    }
    if (marks.bad.erase(from) > 0) {
        marks.bad.insert(to);
    }
    if (marks.bad.contains(to)) {
        marks.good.erase(to);
    }
    if (marks.reference == from) {
        marks.reference = to;
    }
    moveEntry(marks.cohorts, from, to);
}

} // namespace

Mark markOf(const Marks& marks, const QString& node) {
    if (marks.bad.contains(node)) {
        return Mark::Bad;
    }
    return marks.good.contains(node) ? Mark::Good : Mark::None;
}

Case withMark(Case edited, const QStringList& nodes, Mark mark) {
    for (const QString& node : nodes) {
        edited.marks.good.erase(node);
        edited.marks.bad.erase(node);
        if (mark != Mark::None) {
            (mark == Mark::Good ? edited.marks.good : edited.marks.bad).insert(node);
        }
    }
    return edited;
}

Case withCohort(Case edited, const QStringList& nodes, const QString& cohort) {
    for (const QString& node : nodes) {
        if (cohort.isEmpty()) {
            edited.marks.cohorts.erase(node);
        } else {
            edited.marks.cohorts[node] = cohort;
        }
    }
    return edited;
}

Case withName(Case edited, const QStringList& nodes, const QString& name) {
    const QSet<QString> renamed(nodes.begin(), nodes.end());
    for (auto& [loaded, shown] : edited.edits.renames) {
        if (renamed.contains(shown)) {
            shown = name;
        }
    }
    for (const QString& node : nodes) {
        edited.edits.renames.try_emplace(node, name);
        moveMarks(edited.marks, node, name);
        moveEntry(edited.clocks, node, name);
    }
    std::erase_if(edited.edits.renames, [](const auto& rename) { return rename.first == rename.second; });
    for (Annotation& annotation : edited.annotations) {
        if (renamed.contains(annotation.anchor.node)) {
            annotation.anchor.node = name;
        }
    }
    return edited;
}

} // namespace oddnode
