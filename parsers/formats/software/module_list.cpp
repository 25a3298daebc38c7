#include "parsers/formats/shapes/rows.h"

#include <algorithm>

// `module list` of Environment Modules and Lmod, in columns or with -t.

namespace oddnode::formats {
namespace {

bool isNumbering(Text word) {
    return word.ends_with(')') && isDigits(word.substr(0, word.size() - 1));
}

void addModule(Output& output, Text module, LineNumber line) {
    module = before(before(module, "("), "{");
    const std::size_t slash = module.rfind('/');
    const Text name = module.substr(0, slash);
    output.add({concat({"envmodule/", name}),
                concat({"environment module ", name}),
                slash == nowhere ? "loaded" : module.substr(slash + 1),
                line,
                Kind::Version,
                "envmodule",
                {},
                Repeat::Collect});
}

} // namespace

std::size_t readModuleList(const Input& input, Output& output) {
    const bool isEmpty = input.first == "No modules loaded" || input.first == "No Modulefiles Currently Loaded.";
    if (!isEmpty && input.first != "Currently Loaded Modulefiles:" && input.first != "Currently Loaded Modules:") {
        return 0;
    }
    const bool isNumbered = isNumbering(firstWord(input.text(1)));
    const std::size_t end = isEmpty ? 1 : skipWhile(input, 1, [isNumbered](Text text) {
        return isNumbered ? isNumbering(firstWord(text)) : isName(text, "/.-+()");
    });
    for (std::size_t at = 1; at < end; ++at) {
        const Words words = splitWords(input.text(at));
        for (std::size_t word = 0; word < words.size(); ++word) {
            if (!isNumbered || (word > 0 && isNumbering(words[word - 1]))) {
                addModule(output, words[word], input.line(at));
            }
        }
    }
    output.addListing(input, "envmodule");
    return end;
}

} // namespace oddnode::formats
