#pragma once

#include "models/domain/document.h"

namespace oddnode {

/// One column: a host, a run, a rank, or a host before or after a change.
struct Node {
    QString name;
    std::vector<DocumentPtr> documents;
};

/// Everything that was loaded. Immutable: an edit loads a new one.
struct Incident {
    /// Sorted by name.
    std::vector<Node> nodes;
    std::vector<LogTemplate> templates;
    std::vector<std::string> watchlist;
    std::vector<Problem> problems;

    [[nodiscard]] const Node& node(NodeId id) const { return nodes.at(id.index); }
    [[nodiscard]] std::vector<NodeId> ids() const;
    [[nodiscard]] std::optional<NodeId> find(const QString& name) const;
    /// As a node set: "gpu[01-06,08]".
    [[nodiscard]] QString namesOf(const std::vector<NodeId>& ids) const;
};

using IncidentPtr = std::shared_ptr<const Incident>;

/// The place that a statement comes from.
struct Evidence {
    NodeId node;
    DocumentPtr document;
    LineNumber line;
    /// A place in the document's stacks.
    std::optional<std::size_t> stack;

    [[nodiscard]] const QString& file() const { return document->source->name(); }
    [[nodiscard]] LineNumber originalLine() const { return line.valid() ? document->source->originalLine(line) : line; }
};

} // namespace oddnode
