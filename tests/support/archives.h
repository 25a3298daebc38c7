#pragma once

#include <QList>
#include <QString>

namespace oddnode::test {

struct Member {
    QString path;
    QByteArray content;
    /// Makes it a symbolic link.
    QString linkTo;
};

/// The name's ending picks the form, as in "a.tar.zst" or "a.zip".
void writeArchive(const QString& path, const QList<Member>& members);

QByteArray gzipped(const QByteArray& content);

} // namespace oddnode::test
