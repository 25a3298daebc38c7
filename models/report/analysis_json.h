#pragma once

#include "models/analysis/analysis.h"

#include <QJsonArray>
#include <QJsonObject>

namespace oddnode {

/// What `compare --json` prints. Its keys are a promise: add, but never rename.
QJsonObject analysisJson(const Analysis& analysis);

QJsonArray findingsJson(const std::vector<Finding>& findings, const Incident& incident);
QJsonArray problemsJson(const std::vector<Problem>& problems);

} // namespace oddnode
