#pragma once

#include "models/domain/case.h"

namespace oddnode {

enum class Mark : std::uint8_t { None, Good, Bad };

Mark markOf(const Marks& marks, const QString& node);

Case withMark(Case edited, const QStringList& nodes, Mark mark);
/// An empty cohort leaves the choice to the analysis again.
Case withCohort(Case edited, const QStringList& nodes, const QString& cohort);
/// Gives the nodes one name, which merges them. Their marks, clocks and notes follow.
Case withName(Case edited, const QStringList& nodes, const QString& name);

} // namespace oddnode
