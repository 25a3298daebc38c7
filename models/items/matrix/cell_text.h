#pragma once

#include "models/analysis/fact_table.h"
#include "models/items/tone.h"

namespace oddnode {

/// Present or absent, as opposed to not collected or unreadable.
bool isKnown(const Cell& cell);
/// Equal for two cells when they are in one state and have one canonical value.
std::pair<Cell::State, Atom> comparedValue(const Cell& cell);

/// A label reads as part of a sentence. A heading has no article.
QString factHeading(const FactRow& fact);

/// The value on one line, or "absent", "not collected" or "unreadable".
QString cellText(const Cell& cell);
/// The same with what the state means, and the place that says so.
QString cellSentence(const Cell& cell);
std::optional<Tone> cellTone(const Cell& cell);

} // namespace oddnode
