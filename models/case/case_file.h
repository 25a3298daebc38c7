#pragma once

#include "models/domain/case.h"
#include "models/domain/result.h"

namespace oddnode {

struct OpenedCase {
    Case contents;
    /// Evidence that moved or changed since it was saved.
    std::vector<Problem> problems;
};

bool isCaseFile(const QString& path);
Result<OpenedCase> openCase(const QString& path);

} // namespace oddnode
