#pragma once

#include "models/analysis/facts/node_facts.h"

namespace oddnode {

/// One node's `rpm -qa | grep ucx` says nothing of what it leaves out. But when half the nodes' excerpts name the very
/// same things, they came from one filter, and what the others lack is absent. This adds those excerpts to the
/// listings.
void listLikeExcerpts(const std::vector<Node>& nodes, std::vector<NodeFacts>& perNode);

} // namespace oddnode
