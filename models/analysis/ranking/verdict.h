#pragma once

#include "models/analysis/ranking/peers.h"

namespace oddnode {

/// The one sentence that sums up a ranked analysis.
QString verdictOf(const Analysis& analysis, const Peers& peers);

} // namespace oddnode
