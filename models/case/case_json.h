#pragma once

#include "models/case/checksums.h"

namespace oddnode {

constexpr int caseVersion = 1;
constexpr qint64 largestCaseFile = qint64{256} << 20;

/// A case as its file has it, with the paths as written there.
struct StoredCase {
    Case contents;
    Checksums checksums;

    bool operator==(const StoredCase&) const = default;
};

QByteArray caseToJson(const StoredCase& stored);

/// Touches no file. A failure reads on from the file's name: "is not valid JSON ...".
Result<StoredCase> caseFromJson(const QByteArray& json);

/// Whether these bytes are a case that only a later release can read.
bool isNewerCase(const QByteArray& json);

/// The same case with every path of a file on this machine changed.
StoredCase withPaths(StoredCase stored, const std::function<QString(const QString&)>& change);

} // namespace oddnode
