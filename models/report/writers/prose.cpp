#include "models/report/writers/prose.h"

#include "models/report/writers/markdown_text.h"

#include <QRegularExpression>
#include <QUrl>

#include <md4c-html.h>

namespace oddnode::report {
namespace {

constexpr unsigned dialect = MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_PERMISSIVEURLAUTOLINKS;
constexpr unsigned headingShift = 3;
constexpr std::size_t deepestIndent = 24;

QString textOf(const MD_CHAR* text, MD_SIZE size) {
    return QString::fromUtf8(text, size);
}

/// Each block and span collects its content, and adds it to its parent in its own syntax when it ends.
class Rewriter {
public:
    QString rewrite(const QByteArray& source) {
        const MD_PARSER parser{
            .flags = dialect,
            .enter_block = [](MD_BLOCKTYPE type, void* detail,
                              void* self) { return of(self).enterBlock(type, detail); },
            .leave_block = [](MD_BLOCKTYPE type, void* detail,
                              void* self) { return of(self).leaveBlock(type, detail); },
            .enter_span = [](MD_SPANTYPE, void*, void* self) { return of(self).enter({}); },
            .leave_span = [](MD_SPANTYPE type, void* detail, void* self) { return of(self).leaveSpan(type, detail); },
            .text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size,
                       void* self) { return of(self).addText(type, textOf(text, size)); }};
        md_parse(source.constData(), static_cast<MD_SIZE>(source.size()), &parser, this);
        return m_open.front().content.trimmed();
    }

private:
    struct Open {
        QString content;
        /// The next item's number, in a numbered list.
        std::optional<unsigned> number;
        /// Whether the content ends in a line of text that no block has closed.
        bool inLine = false;
    };

    static Rewriter& of(void* self) { return *static_cast<Rewriter*>(self); }

    int enter(Open open) {
        m_open.push_back(std::move(open));
        return 0;
    }

    int enterBlock(MD_BLOCKTYPE type, void* detail) {
        endLine("\n");
        m_inTable = m_inTable || type == MD_BLOCK_TABLE;
        m_columns = type == MD_BLOCK_TR ? 0 : m_columns;
        return enter({.number = type == MD_BLOCK_OL ? std::optional(static_cast<MD_BLOCK_OL_DETAIL*>(detail)->start)
                                                    : std::nullopt});
    }

    void endLine(const char* ending) {
        if (Open& open = m_open.back(); std::exchange(open.inLine, false)) {
            const qsizetype start = open.content.lastIndexOf('\n') + 1;
            open.content = open.content.left(start) + guardLineStart(open.content.mid(start)) + ending;
        }
    }

    QString leave() {
        QString content = std::move(m_open.back().content);
        m_open.pop_back();
        return content;
    }

    [[nodiscard]] QString indented(const QString& content, const QString& first, const QString& later) const {
        return m_open.size() > deepestIndent ? content : first + content.trimmed().replace('\n', '\n' + later);
    }

    QString blockSyntax(MD_BLOCKTYPE type, void* detail, const QString& content) {
        switch (type) {
        case MD_BLOCK_QUOTE:
            return indented(content, "> ", "> ") + "\n\n";
        case MD_BLOCK_LI: {
            std::optional<unsigned>& number = m_open.back().number;
            const QString marker = number ? QString::number((*number)++) + ". " : "- ";
            return indented(content, marker, QString(marker.size(), ' ')) + '\n';
        }
        case MD_BLOCK_HR:
            return "***\n\n";
        case MD_BLOCK_H:
            return QString(std::min(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level + headingShift, 6U), '#') + ' ' +
                   content.simplified() + "\n\n";
        case MD_BLOCK_CODE:
            return markdownCodeBlock(content) + "\n\n";
        case MD_BLOCK_TH:
        case MD_BLOCK_TD:
            ++m_columns;
            return "| " + content + ' ';
        case MD_BLOCK_TR:
            return content + "|\n";
        case MD_BLOCK_THEAD:
            return content + markdownRule(m_columns);
        default:
            return content.trimmed() + "\n\n";
        }
    }

    int leaveBlock(MD_BLOCKTYPE type, void* detail) {
        endLine("");
        m_inTable = m_inTable && type != MD_BLOCK_TABLE;
        const QString block = blockSyntax(type, detail, leave());
        m_open.back().content += block;
        return 0;
    }

    [[nodiscard]] QString spanSyntax(MD_SPANTYPE type, void* detail, const QString& content) const {
        switch (type) {
        case MD_SPAN_EM:
            return '*' + content + '*';
        case MD_SPAN_STRONG:
            return "**" + content + "**";
        case MD_SPAN_DEL:
            return "~~" + content + "~~";
        case MD_SPAN_CODE:
            return markdownCode(content, m_inTable);
        case MD_SPAN_IMG:
            return markdownText("[image: ") + content + markdownText("]");
        case MD_SPAN_A: {
            const MD_ATTRIBUTE& href = static_cast<MD_SPAN_A_DETAIL*>(detail)->href;
            const QString url = textOf(href.text, href.size);
            return isSafeLink(url) ? '[' + content + "](" + QUrl::toPercentEncoding(url, ":/?#@&=+,;%") + ')' : content;
        }
        default:
            return content;
        }
    }

    int leaveSpan(MD_SPANTYPE type, void* detail) {
        const QString span = spanSyntax(type, detail, leave());
        Open& parent = m_open.back();
        // "!" before a link would make an image of it.
        if (span.startsWith('[') && parent.content.endsWith('!')) {
            parent.content.insert(parent.content.size() - 1, '\\');
        }
        parent.content += span;
        parent.inLine = true;
        return 0;
    }

    int addText(MD_TEXTTYPE type, const QString& text) {
        Open& open = m_open.back();
        if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) {
            // As in a comment on GitHub, so that pasted lines stay apart.
            endLine("  \n");
        } else {
            open.content += type == MD_TEXT_CODE || type == MD_TEXT_ENTITY ? text : markdownText(text);
            open.inLine = type != MD_TEXT_CODE;
        }
        return 0;
    }

    std::vector<Open> m_open{1};
    bool m_inTable = false;
    qsizetype m_columns = 0;
};

} // namespace

bool isSafeLink(const QString& url) {
    static const QRegularExpression safe("^(?:https?://|mailto:)", QRegularExpression::CaseInsensitiveOption);
    return url.contains(safe);
}

QString proseAsMarkdown(const QString& markdown) {
    return Rewriter().rewrite(markdown.toUtf8());
}

QString proseAsHtml(const QString& markdown) {
    // Rewriting is what removes images and unsafe links, so every format has the same guard.
    const QByteArray source = proseAsMarkdown(markdown).toUtf8();
    QByteArray html;
    const auto append = [](const MD_CHAR* text, MD_SIZE size, void* to) {
        static_cast<QByteArray*>(to)->append(text, size);
    };
    md_html(source.constData(), static_cast<MD_SIZE>(source.size()), append, &html,
            dialect & ~MD_FLAG_PERMISSIVEURLAUTOLINKS, 0);
    // Should the two readings ever differ, the result is still harmless.
    static const QRegularExpression unsafe(R"(<img [^>]*>|(?<=<a) href="(?!https?://|mailto:)[^"]*")",
                                           QRegularExpression::CaseInsensitiveOption);
    return QString::fromUtf8(html).remove(unsafe);
}

} // namespace oddnode::report
