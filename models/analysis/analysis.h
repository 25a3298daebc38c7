#pragma once

#include "models/analysis/fact_table.h"
#include "models/domain/case.h"
#include "models/domain/finding.h"
#include "models/domain/job.h"

namespace oddnode {

/// Rules, relevance and ignored keys: the built-in ones and the site's.
struct Knowledge;

struct NodeRank {
    NodeId node;
    double score = 0;
    bool anomalous = false;
    /// A place in Analysis::cohorts.
    std::size_t cohort = 0;
    /// Places in Analysis::findings, each with what it adds to the score, largest first.
    std::vector<std::pair<std::size_t, double>> contributions;
};

/// Nodes of one hardware generation and role, which are compared with each other.
struct Cohort {
    QString name;
    std::vector<NodeId> nodes;
};

struct Analysis {
    IncidentPtr incident;
    std::shared_ptr<const FactTable> facts;
    /// One sentence.
    QString verdict;
    /// Every node, most anomalous first.
    std::vector<NodeRank> ranking;
    /// Most useful first.
    std::vector<Finding> findings;
    std::vector<Finding> ruledOut;
    std::vector<Cohort> cohorts;
    /// The node to show beside the oddest: the admin's reference, or else its most ordinary peer.
    std::optional<NodeId> reference;
    /// The incident's problems, and mistakes in site files.
    std::vector<Problem> problems;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// The result depends on nothing but the arguments. Null when cancelled.
AnalysisPtr analyse(const IncidentPtr& incident, const Marks& marks, const Knowledge& knowledge, Progress& progress);

} // namespace oddnode
