#pragma once

#include "models/domain/incident.h"

#include <set>

namespace oddnode {

/// The nodes that a filter lets through. It is a node set such as gpu[01-16], or else a list of words, each a whole
/// name, a pattern with * and ?, or a part of a name.
Result<std::set<QString>> matchNodes(const Incident& incident, const QString& filter);

} // namespace oddnode
