#include "models/analysis/diff/text_search.h"

#include "models/analysis/diff/source_lines.h"
#include "models/analysis/stacks/call_tree.h"

#include <re2/re2.h>

namespace oddnode {
namespace {

constexpr std::size_t contextBefore = 48;
constexpr std::size_t contextAfter = 200;

class DocumentSearch {
public:
    DocumentSearch(const RE2& pattern, Evidence place, SearchResult& result)
        : m_pattern(&pattern), m_place(std::move(place)), m_result(&result),
          m_limit(std::min(result.hits.size() + SearchResult::mostHitsInFile, SearchResult::mostHits)) {}

    void run(const Progress& progress) {
        const Document& document = *m_place.document;
        if (document.core) {
            searchCore(document);
        } else if (document.isText) {
            const Result<void> read =
                forEachBlock(*document.source, progress,
                             [&](LineNumber line, std::string_view block) { return searchLines(line, block); });
            if (!read) {
                m_result->problems.push_back({document.source->name(), read.error()});
            }
        }
    }

private:
    void searchCore(const Document& document) {
        const auto searchText = [&](const QString& text) { searchLines({}, text.simplified().toStdString()); };
        searchText(document.core->argv.join(' '));
        for (const auto& [name, value] : document.core->environment) {
            searchText(name + '=' + value);
        }
        for (const CoreModule& module : document.core->modules) {
            searchText(module.path + ' ' + module.buildId);
        }
        for (std::size_t stack = 0; stack < document.stacks.size(); ++stack) {
            m_place.stack = stack;
            for (const Frame& frame : document.stacks[stack].frames) {
                searchText(frame.function.text() + ' ' + framePlace(frame));
            }
        }
    }

    /// False once there are enough.
    bool searchLines(LineNumber line, std::string_view block) {
        re2::StringPiece match;
        for (std::size_t from = 0; from < block.size() && m_pattern->Match({block.data(), block.size()}, from,
                                                                           block.size(), RE2::UNANCHORED, &match, 1);) {
            const auto at = static_cast<std::size_t>(match.data() - block.data());
            const std::size_t start = block.substr(0, at).rfind('\n') + 1;
            const std::size_t end = std::min(block.find('\n', at), block.size());
            if (start == block.size()) {
                break;
            }
            if (m_result->hits.size() >= m_limit) {
                m_result->cutShort = true;
                return false;
            }
            line.value += std::ranges::count(block.substr(from, start - from), '\n');
            addHit(line, block.substr(start, end - start), at - start, match.size());
            line.value += line.valid() ? 1 : 0;
            from = end + 1;
        }
        return true;
    }

    void addHit(LineNumber line, std::string_view text, std::size_t at, std::size_t length) {
        std::size_t first = at - std::min(at, contextBefore);
        while (first < at && (static_cast<unsigned char>(text[first]) & 0xc0U) == 0x80) {
            ++first; // not inside a character
        }
        const QString before = (first > 0 ? "…" : "") + displayLine(text.substr(first, at - first));
        const QString found = displayLine(text.substr(at, std::min(length, contextAfter)));
        const QString after = displayLine(text.substr(std::min(at + length, text.size()), contextAfter));
        m_place.line = line;
        m_result->hits.push_back({m_place, before + found + after, {before.size(), found.size()}});
    }

    const RE2* m_pattern;
    Evidence m_place;
    SearchResult* m_result;
    std::size_t m_limit;
};

} // namespace

Result<SearchResult> searchEvidence(const Incident& incident, const std::vector<NodeId>& nodes,
                                    const SearchQuery& query, Progress& progress) {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_never_nl(true);
    options.set_case_sensitive(query.matchCase);
    const std::string text = query.isPattern ? query.text.toStdString() : RE2::QuoteMeta(query.text.toStdString());
    if (const RE2 alone(text, options); !alone.ok()) {
        return failure("This is not a regular expression: " + QString::fromStdString(alone.error()));
    }
    const RE2 pattern("(?m)" + text, options);
    for (const NodeId node : nodes) {
        progress.expect(std::ssize(incident.node(node).documents));
    }
    SearchResult result;
    for (const NodeId node : nodes) {
        for (const DocumentPtr& document : incident.node(node).documents) {
            if (progress.cancelled() || (result.cutShort && result.hits.size() == SearchResult::mostHits)) {
                return result;
            }
            DocumentSearch(pattern, {node, document}, result).run(progress);
            progress.advance(1);
        }
    }
    return result;
}

} // namespace oddnode
