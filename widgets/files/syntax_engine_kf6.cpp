#include "widgets/files/syntax_engine.h"

#include <KSyntaxHighlighting/AbstractHighlighter>
#include <KSyntaxHighlighting/Definition>
#include <KSyntaxHighlighting/Format>
#include <KSyntaxHighlighting/Repository>
#include <KSyntaxHighlighting/State>
#include <KSyntaxHighlighting/Theme>
#include <QDeadlineTimer>

#include <mutex>

namespace oddnode {
namespace {

constexpr int timeLimitMs = 5000;

class LineColourer final : public KSyntaxHighlighting::AbstractHighlighter {
public:
    LineFormats colourNext(const QString& line) {
        m_state = highlightLine(line, m_state);
        return std::exchange(m_formats, {});
    }

protected:
    void applyFormat(int offset, int length, const KSyntaxHighlighting::Format& format) override {
        if (length == 0 || format.isDefaultTextStyle(theme())) {
            return;
        }
        QTextCharFormat colours;
        if (format.hasTextColor(theme())) {
            colours.setForeground(format.textColor(theme()));
        }
        if (format.isItalic(theme())) {
            colours.setFontItalic(true);
        }
        m_formats.append(QTextLayout::FormatRange{offset, length, colours});
    }

private:
    KSyntaxHighlighting::State m_state;
    LineFormats m_formats;
};

} // namespace

std::vector<LineFormats> runSyntaxEngine(const QStringList& lines, const QString& definition, const QString& theme) {
    // The library is not thread-safe. A repository is a QObject, so it is made on the thread that uses it.
    static std::mutex oneAtATime;
    const std::scoped_lock lock(oneAtATime);
    const KSyntaxHighlighting::Repository repository;
    const KSyntaxHighlighting::Definition syntax = repository.definitionForName(definition);
    if (!syntax.isValid()) {
        return {};
    }
    LineColourer colourer;
    colourer.setTheme(repository.theme(theme));
    colourer.setDefinition(syntax);
    const QDeadlineTimer deadline(timeLimitMs);
    std::vector<LineFormats> formats;
    for (qsizetype i = 0; i < lines.size() && !deadline.hasExpired(); ++i) {
        formats.push_back(colourer.colourNext(lines[i]));
    }
    return formats;
}

} // namespace oddnode
