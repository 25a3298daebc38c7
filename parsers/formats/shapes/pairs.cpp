#include "parsers/formats/shapes/pairs.h"

#include <algorithm>

namespace oddnode::formats {

std::optional<Pair> splitPair(Text text, char separator, LineNumber line) {
    constexpr std::size_t longestName = 200;
    const std::size_t at = text.substr(0, longestName).find(separator);
    if (at == nowhere || at == 0) {
        return std::nullopt;
    }
    return Pair{trimmed(text.substr(0, at)), trimmed(text.substr(at + 1)), line};
}

const Field* findField(const Fields& fields, Text name) {
    const auto found = std::ranges::find_if(fields, [name](const Field& field) {
        return field.name.ends_with('*') ? name.starts_with(field.name.substr(0, field.name.size() - 1))
                                         : name == field.name;
    });
    return found == fields.end() ? nullptr : &*found;
}

void addField(Output& output, const Subject& subject, const Field& field, const Pair& pair) {
    if (field.kind == Kind::Ignored || pair.value.empty()) {
        return;
    }
    const std::string key = field.key.empty() ? slug(pair.name) : std::string(field.key);
    std::string label = field.label.empty() ? key : std::string(field.label);
    std::ranges::replace(label, '_', ' ');
    output.add({.key = subject.key + key,
                .label = subject.label + label + subject.labelEnd,
                .printed = pair.value,
                .line = pair.line,
                .kind = field.kind,
                .value = field.clean != nullptr ? field.clean(pair.value) : pair.value});
}

void addField(Output& output, const Subject& subject, const Fields& fields, const Pair& pair) {
    if (const Field* field = findField(fields, pair.name)) {
        addField(output, subject, *field, pair);
    }
}

Pair PairBlock::find(Text name) const {
    const auto found = std::ranges::find(pairs, name, &Pair::name);
    return found == pairs.end() ? Pair() : *found;
}

void PairBlock::addTo(Output& output, const Subject& subject, const Fields& fields) const {
    for (const Pair& pair : pairs) {
        addField(output, subject, fields, pair);
    }
}

PairBlock readPairs(const Input& input, std::size_t start, const Fields& fields, const PairSyntax& syntax) {
    constexpr std::size_t longestUnknownRun = 6;
    PairBlock block{.end = start};
    const std::size_t margin = indentOf(input.lines.front().text);
    for (std::size_t at = start; at < input.lines.size() && at <= block.end + longestUnknownRun; ++at) {
        const Text text = input.text(at);
        if (syntax.isHeading != nullptr && syntax.isHeading(text)) {
            break;
        }
        const auto pair = splitPair(text, syntax.separator, input.line(at));
        if (pair && findField(fields, pair->name) != nullptr) {
            Pair& known = block.pairs.emplace_back(*pair);
            const std::size_t next = at + 1;
            while (syntax.continues != nullptr && at + 1 < input.lines.size() &&
                   syntax.continues(known, input.text(at), input.text(at + 1))) {
                ++at;
            }
            known.wrapped = input.lines.subspan(next, at + 1 - next);
            block.end = at + 1;
        } else if (at == block.end && indentOf(input.lines[at].text) > margin &&
                   (start > 0 || block.pairs.size() > 3)) {
            block.end = at + 1;
        } else if (!pair) {
            break;
        }
    }
    return block;
}

std::size_t readPairFormat(const Input& input, Output& output, const Subject& subject, const Fields& fields,
                           std::size_t usual) {
    const auto first = splitPair(input.first, ':');
    if (!first || findField(fields, first->name) == nullptr) {
        return 0;
    }
    const PairBlock block = readPairs(input, 0, fields);
    if (block.pairs.size() < (input.isChosen ? 1 : usual)) {
        return 0;
    }
    block.addTo(output, subject, fields);
    return block.end;
}

} // namespace oddnode::formats
