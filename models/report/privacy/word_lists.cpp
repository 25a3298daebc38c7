#include "models/report/privacy/word_lists.h"

#include <QFile>
#include <QSet>

#include <map>

namespace oddnode::privacy {
namespace {

using WordLists = std::map<std::string, QSet<QString>, std::less<>>;

WordLists readLists() {
    QFile file(":/knowledge/privacy.txt");
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("The program was built without privacy.txt");
    }
    WordLists lists;
    std::string section;
    for (const QString& line : QString::fromUtf8(file.readAll()).split('\n')) {
        if (line.startsWith('[')) {
            section = line.mid(1).chopped(1).toStdString();
        } else if (!line.startsWith('#')) {
            for (const QString& word : line.split(' ', Qt::SkipEmptyParts)) {
                lists[section].insert(word);
            }
        }
    }
    return lists;
}

} // namespace

bool isListed(const char* section, const QString& word) {
    static const WordLists lists = readLists();
    return lists.at(section).contains(word.toLower());
}

} // namespace oddnode::privacy
