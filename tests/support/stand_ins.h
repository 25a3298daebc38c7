#pragma once

#include <QTemporaryDir>

namespace oddnode::test {

/// A folder of shell scripts that comes first in PATH, here and on a collected node, for as long as this lives.
/// From the start it hides the tools that would ask this machine's own scheduler, fabric or daemons.
class StandIns {
public:
    StandIns();
    ~StandIns();
    Q_DISABLE_COPY_MOVE(StandIns)

    void add(const QString& program, const QString& script) const;
    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }

private:
    QTemporaryDir m_folder;
    QByteArray m_oldPath;
};

} // namespace oddnode::test
