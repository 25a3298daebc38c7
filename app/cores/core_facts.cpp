#include "app/cores/core_facts.h"

#include "parsers/formats/text_parser.h"

namespace oddnode::cores {

namespace {

/// Through the text parser, so that it lines up with a collected /proc/PID/environ and the same variables are noise.
void addEnvironment(Document& document, const CoreSummary& summary, const QString& program) {
    std::vector<std::string> texts;
    texts.reserve(summary.environment.size());
    for (const auto& [name, value] : summary.environment) {
        texts.push_back(QString(name + '=' + value).replace('\n', ' ').toStdString());
    }
    std::vector<TextLine> lines;
    lines.reserve(texts.size());
    for (const std::string& text : texts) {
        lines.push_back({text, {static_cast<std::uint32_t>(lines.size() + 1)}});
    }
    Document parsed{.source = document.source, .role = "process/" + program + "/environ"};
    parseText(lines, parsed, "env");
    for (Fact& fact : parsed.facts) {
        fact.line = {};
        document.facts.push_back(fact);
    }
    for (const Listing& listing : parsed.listings) {
        document.listings.push_back({listing.name});
    }
}

void addModules(Document& document, const CoreSummary& summary, const QString& program) {
    const QString listing = "process/" + program + "/module";
    std::set<QString> seen;
    for (const CoreModule& module : summary.modules) {
        // "libpmix.so.2.2.35" and "libc-2.28.so" are builds of "libpmix" and "libc".
        static const RE2 version(R"((-[\d.]+)?\.so(\.[\d.]+)?$)");
        const QString file = QFileInfo(module.path).fileName();
        std::string name = file.toStdString();
        RE2::Replace(&name, version, "");
        if (module.buildId.isEmpty() || module.path.startsWith('[') || !seen.insert(toQString(name)).second) {
            continue;
        }
        const QString label = file == program ? "the build of " + program : toQString(name) + " in " + program;
        document.facts.push_back({.key = Atom(listing + '/' + toQString(name)),
                                  .label = Atom(label),
                                  .printed = Atom(file + ", build " + module.buildId.left(10)),
                                  .value = Atom(module.buildId),
                                  .listing = Atom(listing)});
    }
    if (!summary.truncated) {
        document.listings.push_back({Atom(listing)});
    }
}

} // namespace

void fillDocument(Document& document, elf::CoreOverview overview) {
    for (const QString& problem : overview.problems) {
        document.problems.push_back({document.source->name(), problem});
    }
    document.sections.push_back({Atom("core")});
    if (!overview.stacks.empty() && !overview.summary.argv.isEmpty()) {
        const Stack& first = overview.stacks.front();
        document.processTrees.push_back({{{.pid = first.pid,
                                           .command = Atom(overview.summary.argv.join(' ')),
                                           .commandIncomplete = overview.lacksStartBlock}}});
        addEnvironment(document, overview.summary, first.program.text());
        addModules(document, overview.summary, first.program.text());
    }
    document.stacks = std::move(overview.stacks);
    document.core = std::make_shared<const CoreSummary>(std::move(overview.summary));
}

} // namespace oddnode::cores
