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
        /// The nodes that lack their cohort's usual value, or that a finding singles out by this reading. Sorted.
        std::vector<NodeId> odd;
        /// For each cohort, a node with the usual value and how many have it.
        std::map<std::size_t, std::pair<NodeId, std::size_t>> usual;

        /// Also true when only whole cohorts differ.
        [[nodiscard]] bool differs() const { return variation == FactRow::Variation::Differs || !odd.empty(); }
    };
    struct Column {
        /// The first stands for them all.
        std::vector<NodeId> nodes;
        QString title;
        std::size_t cohort = 0;
    };

    AnalysisPtr analysis;
    /// The subject's differences first, in the order of the findings.
    std::vector<Row> rows;
    /// The subject's first, then the reference's.
    std::vector<Column> columns;
    /// Of the facts that match the query's text, shown or not.
    std::map<FactRow::Variation, std::size_t> counts;
    /// Those that only one node gave, which are in no other count.
    std::size_t uncompared = 0;
};

/// Nodes fold into one column when they agree on every shown fact but those that are expected to vary.
Matrix buildMatrix(const AnalysisPtr& analysis, const MatrixQuery& query, const Progress& progress);

} // namespace oddnode
