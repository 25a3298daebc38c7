#pragma once

#include "models/domain/source.h"

namespace oddnode {

/// A regular file, read with pread and held open only while it is read. Anything else is refused.
Result<SourcePtr> fileSource(const QString& path, const QString& name);

} // namespace oddnode
