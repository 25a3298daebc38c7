#pragma once

#include "models/analysis/rules/evidence_index.h"

namespace oddnode::rules {

/// The lines that tell when a node last started. Loading must keep them.
const std::vector<std::string>& bootPatterns();

enum class Age : std::uint8_t { Unknown, SinceLastBoot, BeforeLastBoot };

/// Goes by a later kernel banner in the same file, or else by the line's time against the node's latest boot.
Age ageOf(const Evidence& line, const EvidenceIndex& index);

} // namespace oddnode::rules
