#pragma once

#include "models/case/checksums.h"

namespace oddnode {

struct OpenedCase {
    /// With absolute paths.
    Case contents;
    /// Evidence that moved or changed since it was saved.
    std::vector<Problem> problems;
    /// Inputs that were not found. They stay in the case, with their notes, until relocateInput() finds them.
    QStringList missing;
    /// As saved. Pass them to the next save, so that only what changed is read again.
    Checksums checksums;
    /// It came from an archive, so saving needs a new name.
    bool packed = false;
};

/// A .oddnode file or a packed case. Quick.
bool isCaseFile(const QString& path);

/// May unpack and checksum, so it belongs in the background.
Result<OpenedCase> openCase(const QString& path, Progress& progress);
Result<OpenedCase> openCase(const QString& path);

/// Checksums what is new or changed since `known`, then saves atomically. Returns what to pass next time.
Result<Checksums> saveCase(const QString& path, const Case& contents, const Checksums& known, Progress& progress);

/// Saves atomically with the checksums at hand, reading no evidence: for autosave.
Result<void> writeCase(const QString& path, const Case& contents, const Checksums& known = {});

/// The case with one input at its new place, and how the evidence there differs from what was saved. Other missing
/// inputs that moved along with it are found too. It reads the evidence, so it belongs in the background.
OpenedCase relocateInput(const Case& contents, const Checksums& known, const QString& from, const QString& to,
                         Progress& progress);

} // namespace oddnode
