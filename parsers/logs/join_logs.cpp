#include "parsers/logs/clock_setting.h"
#include "parsers/logs/indexed_log.h"
#include "parsers/logs/log_indexer.h"
#include "parsers/logs/template_miner.h"

#include <re2/re2.h>

namespace oddnode {
namespace {

const IndexedLog* indexedLogOf(const Document* document) {
    return dynamic_cast<const IndexedLog*>(document->log.get());
}

QString streamOf(const Document& document) {
    static const RE2 rotation(
        R"((?:\.\d{1,3}|[-._]\d{4}-?\d\d-?\d\d(?:-?\d{2,10})?|\.old)?(?:\.(?:gz|xz|bz2|zst|lz4))?$)");
    static const RE2 namedByDay(R"((^|/)\d{8}$)"); // PBS
    std::string name = (document.role.isEmpty() ? document.source->name() : document.role).toStdString();
    RE2::Replace(&name, rotation, "");
    RE2::Replace(&name, namedByDay, "\\1*");
    return toQString(name);
}

std::vector<ClockedNode> clockedNodes(const std::vector<NodeLogs>& nodes) {
    std::vector<ClockedNode> clocked;
    clocked.reserve(nodes.size());
    for (const NodeLogs& node : nodes) {
        clocked.push_back({.wanted = node.clock, .documents = {node.documents.begin(), node.documents.end()}});
        for (const Document* document : node.documents) {
            if (const IndexedLog* log = indexedLogOf(document)) {
                clocked.back().logs.push_back({.source = document->source, .index = log->index().get()});
            }
        }
    }
    return clocked;
}

/// Returns the templates in order of program and text.
std::vector<LogTemplate> numberTemplates(const std::vector<ClockedNode>& nodes, TemplateNumbers& numbers,
                                         const Progress& progress) {
    std::unordered_set<Atom> shapes;
    std::unordered_set<Atom> hosts;
    for (const ClockedNode& node : nodes) {
        for (const ClockedLog& log : node.logs) {
            hosts.insert(log.index->tally().hosts.begin(), log.index->tally().hosts.end());
            for (const ShapeUse& use : log.index->shapes()) {
                numbers.try_emplace(use.shape);
                shapes.insert(use.shape.text);
            }
        }
    }
    const std::unordered_map<Atom, Atom> texts = mineTemplates(shapes, hosts, progress);
    std::map<std::pair<Atom, Atom>, std::vector<TemplateNumbers::value_type*>> members;
    for (auto& entry : numbers) {
        members[{entry.first.program, texts.at(entry.first.text)}].push_back(&entry);
    }
    std::vector<LogTemplate> templates;
    templates.reserve(members.size());
    for (const auto& [name, entries] : members) {
        LogLevel level = LogLevel::Debug;
        for (auto* entry : entries) {
            entry->second = static_cast<std::uint32_t>(templates.size());
            level = std::max(level, entry->first.level);
        }
        templates.push_back({name.first, name.second, level});
    }
    return templates;
}

} // namespace

std::vector<LogTemplate> joinLogs(const std::vector<NodeLogs>& nodes, Progress& progress) {
    std::vector<ClockedNode> clocked = clockedNodes(nodes);
    const std::chrono::minutes usualOffset = setClocks(clocked);
    const auto numbers = std::make_shared<TemplateNumbers>();
    std::vector<LogTemplate> templates = numberTemplates(clocked, *numbers, progress);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        auto next = clocked[node].logs.begin();
        for (Document* document : nodes[node].documents) {
            const IndexedLog* unjoined = indexedLogOf(document);
            if (unjoined == nullptr) {
                continue;
            }
            const ClockedLog& own = *next++;
            const LogInfo info{
                .stream = streamOf(*document), .usualOffset = usualOffset, .assumptions = own.assumptions};
            const auto joined = std::make_shared<IndexedLog>(document->source, unjoined->index(),
                                                             IndexedLog::Setting{own.clock, numbers, info});
            document->templateUses = joined->templateUses();
            document->log = joined;
        }
    }
    return templates;
}

} // namespace oddnode
