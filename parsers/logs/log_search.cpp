#include "parsers/logs/log_search.h"

#include "parsers/io/line_scan.h"
#include "parsers/io/source_views.h"
#include "parsers/logs/log_indexer.h"
#include "parsers/logs/record_header.h"

namespace oddnode {
namespace {

/// One time from each stretch of this size shows where the years turn.
constexpr std::size_t sampleSpacing = 16 * std::size_t{1024};

/// Copies the matching lines, the line that gives each its time, and a sample of the other times.
class Digest {
public:
    Digest(const SourcePtr& source, const std::shared_ptr<Spool>& spool) : m_writer(source, spool) {}

    void startBlock(std::string_view block) { m_rest = block; }

    LineNumber addMatch(std::string_view line, LineNumber number) {
        pass(static_cast<std::size_t>(line.data() - m_rest.data()), !isStamped(line));
        m_writer.addLine(line, number);
        m_rest.remove_prefix(std::min(m_rest.find('\n', line.size()), m_rest.size() - 1) + 1);
        return {static_cast<std::uint32_t>(m_writer.lineCount())};
    }

    void finishBlock() { pass(m_rest.size(), true); }
    [[nodiscard]] Result<SourcePtr> finish() { return m_writer.finish(); }

private:
    bool isStamped(std::string_view line) {
        return m_reader.read(line, m_header) && m_header.stamp.time.kind != TimeKind::None;
    }

    void pass(std::size_t bytes, bool needsTime) {
        std::string_view passed = m_rest.substr(0, bytes);
        m_rest.remove_prefix(passed.size());
        while (passed.size() > sampleSpacing || (needsTime && !passed.empty())) {
            const std::size_t length = std::min(passed.find('\n', sampleSpacing), passed.size() - 1) + 1;
            addLastStamped(passed.substr(0, length));
            passed.remove_prefix(length);
        }
    }

    /// The lines serve only for their times and are never shown, so they get no numbers.
    void addLastStamped(std::string_view lines) {
        while (!lines.empty()) {
            lines.remove_suffix(lines.ends_with('\n') ? 1 : 0);
            const std::size_t start = lines.rfind('\n') + 1; // npos wraps to 0
            if (isStamped(lines.substr(start))) {
                m_writer.addLine(lines.substr(start), {});
                return;
            }
            lines = lines.substr(0, start);
        }
    }

    ShareWriter m_writer;
    HeaderReader m_reader;
    RecordHeader m_header;
    std::string_view m_rest;
};

} // namespace

bool countsFromBoot(std::string_view head) {
    HeaderReader reader;
    RecordHeader header;
    for (const std::string_view line : split(head.substr(0, 2048), '\n')) {
        if (reader.read(line, header)) {
            return header.stamp.time.kind == TimeKind::Uptime;
        }
    }
    return false;
}

SearchedLog searchLog(const SourcePtr& source, const LineMatcher& matcher, const std::shared_ptr<Spool>& spool,
                      Progress& progress) {
    constexpr qint64 worthDigesting = 128 * qint64{1024};
    SearchedLog searched{.document = {.source = source}};
    std::optional<Digest> digest;
    if (spool && source->size() > worthDigesting) {
        digest.emplace(source, spool);
    }
    Result<void> done = forEachBlock(*source, progress, [&](std::string_view block, LineNumber first) {
        if (digest) {
            digest->startBlock(block);
        }
        matcher.forEachMatch(block, progress, [&](std::string_view line, std::uint32_t linesBefore) {
            const LineNumber number{first.value + linesBefore};
            searched.matches.push_back(digest ? digest->addMatch(line, number) : number);
        });
        if (digest) {
            digest->finishBlock();
        }
    });
    if (done && digest) {
        done = digest->finish().map([&](const SourcePtr& lines) { searched.document.source = lines; });
    }
    if (!done) {
        return {.document = {.source = source, .problems = {{source->name(), done.error()}}}};
    }
    indexLog(searched.document, progress);
    return searched;
}

} // namespace oddnode
