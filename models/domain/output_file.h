#pragma once

#include "models/domain/case.h"
#include "models/domain/result.h"

#include <QIODevice>

#include <functional>

namespace oddnode {

/// Replaces the file only once all of it is on disk. After any failure, such as a full disk, the old file is whole.
Result<void> writeAtomically(const QString& path, const std::function<Result<void>(QIODevice&)>& write);
Result<void> writeAtomically(const QString& path, const QByteArray& content);

/// Whether writing there would replace a file that the case reads. A case file among the evidence is not evidence.
bool isEvidenceOf(const Case& current, const QString& path);

} // namespace oddnode
