#pragma once

#include <QByteArray>
#include <QString>

namespace oddnode::test {

/// A path below the checkout, such as "tests/fixtures/ps/aux.txt".
QString sourcePath(const QString& relative);
/// A path below the build folder, such as "bin/oddnode".
QString buildPath(const QString& relative);

/// These end the test when they fail. Writing makes any missing folders.
QByteArray readFile(const QString& path);
void writeFile(const QString& path, const QByteArray& content);

} // namespace oddnode::test
