#pragma once

#include "models/domain/incident.h"

namespace oddnode {

using SourceFolders = std::map<QString, QString>;

struct SourceFile {
    /// Where it was found.
    QString name;
    QStringList lines;
};

/// Looks for the file that a program was built from: through the admin's folders, then among the node's evidence,
/// then at the same path on this machine. This blocks.
std::optional<SourceFile> findSourceFile(const QString& builtPath, const SourceFolders& folders, const Node& node);

/// The folders that turn one path into the other, once what they end in alike is taken off.
std::pair<QString, QString> foldersBetween(const QString& builtPath, const QString& localPath);

} // namespace oddnode
