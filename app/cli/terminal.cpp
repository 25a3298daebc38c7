#include "app/cli/command.h"

#include <cstdio>

namespace oddnode {
namespace {

void write(std::FILE* stream, const QByteArray& bytes) {
    // main() checks the stream once, at the end.
    std::ignore = std::fwrite(bytes.constData(), 1, static_cast<size_t>(bytes.size()), stream);
}

QByteArray harmless(const QString& text) {
    QString shown;
    shown.reserve(text.size());
    for (const QChar character : text) {
        if (character.category() == QChar::Other_Control && character != '\n' && character != '\t') {
            shown += QString("\\x%1").arg(static_cast<int>(character.unicode()), 2, 16, QChar('0'));
        } else {
            shown += character;
        }
    }
    return shown.toUtf8();
}

} // namespace

void printLine(const QString& text) {
    write(stdout, harmless(text) + '\n');
}

void printWarning(const QString& text) {
    write(stderr, "oddnode: " + harmless(text) + '\n');
}

void printProblems(const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) {
        printWarning(problem.file + ": " + problem.message);
    }
}

void printJson(const QJsonObject& object) {
    write(stdout, QJsonDocument(object).toJson());
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

} // namespace oddnode
