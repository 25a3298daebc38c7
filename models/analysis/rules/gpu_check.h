#pragma once

#include "models/analysis/rules/rule_hits.h"

namespace oddnode::rules {

/// Looks up the GPU on the bus that each hit names. A hit gets that GPU's name and fact keys, and a remark on whether
/// its node still lists it. An old error on a GPU that is still missing is no longer taken for past.
void checkGpus(std::vector<Hit>& hits, const FactTable& facts);

} // namespace oddnode::rules
