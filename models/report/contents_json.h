#pragma once

#include "models/analysis/analysis.h"

#include <QJsonObject>

namespace oddnode {

/// What `inspect --json` prints: all that was read, whichever host it belongs to. Add keys, but never rename one.
QJsonObject contentsJson(const Analysis& analysis);

} // namespace oddnode
