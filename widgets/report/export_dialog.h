#pragma once

#include "widgets/common/workspace.h"

#include <QWidget>

namespace oddnode {

/// Opens File > Export without blocking. Redaction is on at first if asked for, or if the case has terms to redact.
void openExportDialog(Workspace& workspace, QWidget* parent, bool redact = false);

} // namespace oddnode
