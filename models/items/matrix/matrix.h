#pragma once

#include "models/analysis/analysis.h"

namespace oddnode {

struct MatrixQuery {
    enum class Columns : std::uint8_t { Folded, EveryNode, Pair };

    /// Most anomalous first.
    std::vector<NodeId> nodes;
    NodeId subject;
    NodeId reference;
    Columns columns = Columns::Folded;
    bool differencesOnly = true;
    /// Part of a label, key, category or value.
    QString text;
};

/// Facts by nodes, as they are to be shown.
struct Matrix {
    struct Row {
        const FactRow* fact = nullptr;
        /// Among the nodes of the query.
        FactRow::Variation variation = FactRow::Variation::Same;
        /// The nodes that lack the usual value, or that a finding singles out by this reading. Sorted.
        std::vector<NodeId> odd;
        /// A node with the usual value.
        NodeId usual;
        std::size_t usualCount = 0;
    };
    struct Column {
        /// The first stands for them all.
        std::vector<NodeId> nodes;
        QString title;
    };

    AnalysisPtr analysis;
    /// The subject's differences first, in the order of the findings.
    std::vector<Row> rows;
    /// The subject's first, then the reference's.
    std::vector<Column> columns;
    /// Of the facts that match the query's text, shown or not.
    std::map<FactRow::Variation, std::size_t> counts;
};

/// Nodes fold into one column when they agree on every shown fact but those that are expected to vary.
Matrix buildMatrix(const AnalysisPtr& analysis, const MatrixQuery& query, const Progress& progress);

} // namespace oddnode
