#include "widgets/files/syntax.h"

#include "widgets/files/syntax_engine.h"

#include <QRegularExpression>

namespace oddnode {
namespace {

/// The definitions are backtracking patterns, so they get a bounded amount of text. The rest stays plain.
constexpr qsizetype longestColouredLine = 1000;
constexpr qsizetype mostColouredText = 1 << 20;

using Choices = std::vector<std::pair<QRegularExpression, QString>>;

QString choose(const Choices& choices, const QString& name) {
    const auto found = std::ranges::find_if(choices, [&](const auto& choice) { return name.contains(choice.first); });
    return found == choices.end() ? QString() : found->second;
}

} // namespace

std::vector<LineFormats> highlightLines(const QStringList& lines, const QString& definition, bool darkPalette) {
    QStringList bounded;
    qsizetype size = 0;
    for (qsizetype i = 0; i < lines.size() && size < mostColouredText && !definition.isEmpty(); ++i) {
        QString line = lines[i].left(longestColouredLine);
        std::ranges::replace_if(line, [](QChar c) { return !c.isPrint(); }, QChar(' '));
        size += line.size() + 1;
        bounded.append(line);
    }
    std::vector<LineFormats> formats;
    if (!bounded.isEmpty()) {
        formats = runSyntaxEngine(bounded, definition, darkPalette ? "Breeze Dark" : "Breeze Light");
    }
    formats.resize(lines.size());
    return formats;
}

QString syntaxForFileName(const QString& name) {
    static const Choices choices{
        {QRegularExpression(R"(\.c$)"), "C"},
        {QRegularExpression(R"(\.(C|cc|cpp|cxx|cu|cuh|h|hh|hpp|hxx|tcc)$)"), "C++"},
        {QRegularExpression(R"((?i)\.(f|for|f77)$)"), "Fortran (Fixed Format)"},
        {QRegularExpression(R"((?i)\.f(90|95|03|08)$)"), "Fortran (Free Format)"},
        {QRegularExpression(R"(\.py$)"), "Python"},
        {QRegularExpression(R"(\.(sh|bash|sbatch|bashrc)$)"), "Bash"},
        {QRegularExpression(R"(\.(diff|patch)$)"), "Diff"},
        {QRegularExpression(R"(\.json$)"), "JSON"},
        {QRegularExpression(R"(\.xml$)"), "XML"},
        {QRegularExpression(R"(\.ya?ml$)"), "YAML"},
        {QRegularExpression(R"(\.toml$)"), "TOML"},
        {QRegularExpression(R"(\.(ini|conf|cfg|service|repo)$)"), "INI Files"},
        {QRegularExpression(R"((^|/)(fstab|mtab)$)"), "fstab"},
        {QRegularExpression(R"(\.log$)"), "Log File (simplified)"},
    };
    return choose(choices, name);
}

QString syntaxForFormat(const QString& format) {
    static const Choices choices{
        {QRegularExpression(R"(\b(gdb|pstack|lldb|eu-stack|coredumpctl)\b)"), "GDB Backtrace"},
        {QRegularExpression(R"(\bxml\b)"), "XML"},
        {QRegularExpression(R"(\bjson\b)"), "JSON"},
        {QRegularExpression(R"(log\b|\b(dmesg|journal)\b)"), "Log File (simplified)"},
        {QRegularExpression(R"(\b(env|environment|sysctl|os-release|ini|settings|conf|config)\b)"), "INI Files"},
    };
    return choose(choices, format);
}

} // namespace oddnode
