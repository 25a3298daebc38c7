#include "parsers/loader/plain_text_facts.h"

#include "parsers/io/strings.h"

namespace oddnode {
namespace {

constexpr size_t mostLines = 300;
constexpr qint64 largestFile = 32768;

std::string joined(const auto& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += text.empty() ? line : listSeparator + line;
    }
    return text;
}

/// Blanks are collapsed, since a column's width follows its longest value.
std::string normalised(std::string_view line) {
    std::string text;
    for (const std::string_view word : splitWords(line)) {
        text.append(text.empty() ? "" : " ").append(word);
    }
    return text;
}

} // namespace

void addPlainTextFacts(const Placement& file, TextLines lines, Document& document) {
    const auto isFilled = [](const TextLine& line) { return !trimmed(line.text).empty(); };
    const bool hasOutput = std::ranges::any_of(lines, isFilled);
    if (file.isShare) {
        const Atom answer(hasOutput ? "given" : "empty");
        document.facts.push_back({.key = Atom("output/" + file.role),
                                  .label = Atom("the output in " + file.role),
                                  .printed = answer,
                                  .value = answer,
                                  .line = hasOutput ? LineNumber{1} : LineNumber{}});
    }
    const bool isUnknown = std::ranges::all_of(document.sections, [](const Section& s) { return s.format == "text"; });
    if (!isUnknown || (file.isShare && !hasOutput) || lines.size() > mostLines || file.source->size() > largestFile) {
        return;
    }
    std::set<std::string> members;
    LineNumber first;
    for (const TextLine& line : lines) {
        if (isFilled(line) && !line.isCommand && !trimmed(line.text).starts_with('#')) {
            members.insert(normalised(line.text));
            first = first.valid() ? first : line.number;
        }
    }
    const Atom value(joined(members));
    document.facts.push_back({.key = Atom("text/" + file.role),
                              .label = Atom(file.role),
                              .printed = value,
                              .value = value,
                              .line = first,
                              .comparison = Comparison::Set});
}

} // namespace oddnode
