#pragma once

#include "models/analysis/analysis.h"
#include "models/report/report.h"

namespace oddnode {

/// The costly parts, which only some uses need.
struct ReportParts {
    bool checksums = false;
    bool data = false;
    bool onlyMatrix = false;
};

/// Everything but the admin's title, summary and conclusion. It reads the evidence, and is not yet safe to send.
Report draftReport(const Analysis& analysis, const Case& current, ReportParts parts, Progress& progress);

/// Adds those three, which is quick enough to follow typing.
void addWriteUp(Report& draft, const Case& current);

} // namespace oddnode
