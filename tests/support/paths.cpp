#include "tests/support/paths.h"

#include <QDir>
#include <QFile>

namespace oddnode::test {

QString sourcePath(const QString& relative) {
    return QDir(ODDNODE_SOURCE_DIR).filePath(relative);
}

QString buildPath(const QString& relative) {
    return QDir(ODDNODE_BINARY_DIR).filePath(relative);
}

QByteArray readFile(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("cannot read %s", qPrintable(path));
    }
    return file.readAll();
}

void writeFile(const QString& path, const QByteArray& content) {
    QFile file(path);
    if (!QFileInfo(path).dir().mkpath(".") || !file.open(QIODevice::WriteOnly) || file.write(content) < 0) {
        qFatal("cannot write %s", qPrintable(path));
    }
}

} // namespace oddnode::test
