#pragma once

#include "models/domain/case.h"

namespace oddnode {

/// Opens the main window on a new case, or on a case file when one is named, and returns when it is closed.
void runWindow(const Case& initial, const QString& caseFile = {});

} // namespace oddnode
