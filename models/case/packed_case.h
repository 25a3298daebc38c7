#pragma once

#include "models/case/checksums.h"

namespace oddnode {

/// The usual ending of its name. A packed case is known by its content.
constexpr const char* packedCaseSuffix = ".oddnode.tar.gz";
/// The archive's first member. The evidence lies beside it.
constexpr const char* packedCaseMember = "oddnode-case/case.oddnode";
constexpr qint64 largestPackedCase = qint64{64} << 30;

/// Writes one archive, atomically, with the case and all its evidence. It belongs in the background.
Result<void> packCase(const QString& path, const Case& contents, const Checksums& known, Progress& progress);

bool isPackedCase(const QString& path);

/// Unpacks into a private cache folder, once, and returns the path of the case file there. A failure reads on from the
/// archive's name.
Result<QString> unpackCase(const QString& path, Progress& progress);

} // namespace oddnode
