#pragma once

#include <QMap>
#include <QString>

#include <random>

namespace oddnode::test {

/// One node's files, by name. "@HOST@" in them becomes the node's name.
struct ModelNode {
    QMap<QString, QString> files;

    /// Ends the test if the file does not have `from`.
    ModelNode& change(const QString& file, const QString& from, const QString& to);
    ModelNode& drop(const QString& file, const QString& partOfLines);
    ModelNode& log(const QString& message, int times = 1);
};

/// Healthy Slurm nodes with two GPUs each, whose pids, loads, sizes and logs vary as real ones do.
std::vector<ModelNode> modelFleet(int nodes, std::uint32_t seed);

/// With no names, they are n01 and on.
void writeFleet(const QString& folder, const std::vector<ModelNode>& nodes, const QStringList& names = {});

} // namespace oddnode::test
