#pragma once

#include "models/domain/log.h"

#include <unordered_map>

namespace oddnode {

/// Gives one text to the templates that differ only in how many things they name: a node or a node set, or a list of
/// two entries or of twenty. The map's values are the templates' texts.
void joinVariants(std::unordered_map<Atom, Atom>& texts);

} // namespace oddnode
