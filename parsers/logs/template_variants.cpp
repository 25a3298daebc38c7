#include "parsers/logs/template_variants.h"

#include "parsers/logs/log_words.h"
#include "parsers/logs/message_shape.h"
#include "parsers/logs/text_cursor.h"

#include <re2/re2.h>

#include <unordered_set>

namespace oddnode {
namespace {

using Texts = std::unordered_map<Atom, Atom>;

constexpr std::string_view variable = "<*>";

std::ptrdiff_t countStates(std::string_view text) {
    return std::ranges::count_if(tokensOf(text), [](std::string_view token) { return meaningOf(token).state; });
}

/// "gpu[<*>]" looks like "sshd[<*>]". It is taken for a node set where the same message is seen with a single name.
void joinNodeSets(Texts& texts) {
    const std::string part = R"((?:(?:[\w.-]+|<\*>)\[<\*>\][\w-]*|<\*>))";
    const RE2 run(part + "(?:[ ,:]*" + part + ")*", RE2::Latin1);
    std::unordered_set<std::string_view> known;
    for (const auto& [shape, text] : texts) {
        known.insert(text.view());
    }
    for (auto& [shape, text] : texts) {
        if (!contains(text.view(), "[<*>]")) {
            continue;
        }
        std::string single(text.view());
        RE2::GlobalReplace(&single, run, std::string(variable));
        if (single != variable && known.contains(single) && countStates(single) == countStates(text.view())) {
            text = Atom(single);
        }
    }
}

/// The fixed parts of a template that lists entries, each part once. Nothing if no worded part repeats.
std::optional<std::string> listKeyOf(std::string_view text) {
    std::vector<std::string_view> parts;
    bool repeats = false;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(variable, start), text.size());
        std::string_view part = text.substr(start, end - start);
        part = part.substr(0, part.find_last_not_of(" ,;") + 1);
        // The last entry lacks what leads to a next one, and that of a long list is cut anywhere.
        const bool seen = std::ranges::any_of(parts, [&](std::string_view earlier) {
            return earlier == part || (end == text.size() && earlier.starts_with(part));
        });
        if (!seen) {
            parts.push_back(part);
        }
        repeats |= seen && std::ranges::any_of(part, isAsciiLetter);
        start = end + variable.size();
    }
    if (!repeats) {
        return std::nullopt;
    }
    std::string key;
    for (const std::string_view part : parts) {
        key.append(part).append(maskToken);
    }
    return key;
}

/// The shortest list stands for all.
void joinLists(Texts& texts) {
    std::unordered_map<std::string, std::vector<Atom*>> lists;
    for (auto& [shape, text] : texts) {
        if (const std::optional<std::string> key = listKeyOf(text.view())) {
            lists[*key].push_back(&text);
        }
    }
    for (const auto& [key, variants] : lists) {
        const Atom shortest = *std::ranges::min(
            variants, {}, [](const Atom* text) { return std::pair(text->view().size(), text->view()); });
        for (Atom* text : variants) {
            *text = shortest;
        }
    }
}

} // namespace

void joinVariants(Texts& texts) {
    joinNodeSets(texts);
    joinLists(texts);
}

} // namespace oddnode
