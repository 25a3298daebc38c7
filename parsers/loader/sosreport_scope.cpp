#include "parsers/loader/sosreport_scope.h"

#include <QFile>
#include <re2/re2.h>

namespace oddnode {
namespace {

/// The patterns of the lines that start with this word, as one.
std::string patternsAfter(const QByteArray& verb) {
    QFile file(":/knowledge/sosreport-scope.txt");
    QByteArrayList patterns;
    for (const QByteArray& line : file.open(QIODevice::ReadOnly) ? file.readAll().split('\n') : QByteArrayList()) {
        if (const QByteArrayList words = line.simplified().split(' '); words.size() > 1 && words[0] == verb) {
            patterns.append(words[1]);
        }
    }
    return patterns.join('|').toStdString();
}

} // namespace

bool isWorthParsing(const QString& role) {
    static const RE2 read(patternsAfter("read"));
    static const RE2 skip(patternsAfter("skip"));
    const std::string path = role.toStdString();
    return !RE2::FullMatch(path, skip) || RE2::FullMatch(path, read);
}

} // namespace oddnode
