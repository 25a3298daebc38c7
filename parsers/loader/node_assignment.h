#pragma once

#include "parsers/loader/layout.h"

namespace oddnode {

/// Every file of a case, or every host's share of it, with the node that it belongs to after the admin's moves.
std::vector<Placement> assignSources(const Case& wanted, const Progress& progress, std::vector<Problem>& problems);

/// The name that the admin gave the node, or else its own.
QString renamed(const QString& node, const NodeEdits& edits);

} // namespace oddnode
