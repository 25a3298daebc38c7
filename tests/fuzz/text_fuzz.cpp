#include "parsers/formats/text_parser.h"
#include "parsers/io/source_views.h"
#include "tests/fuzz/fuzz_target.h"

using namespace oddnode;

// Every format and trace dialect.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = fuzz::textOf(data, size);
    Document document{.source = memorySource("input", fuzz::bytesOf(data, size)), .role = "input"};
    parseText(cleanText(text).lines, document);
    for (const Fact& fact : document.facts) {
        fuzz::require(fact.line.value <= size + 1 && !fact.key.empty());
    }
    for (const ProcessTree& tree : document.processTrees) {
        for (const Process& process : tree.processes) {
            fuzz::require(!process.parent || *process.parent < tree.processes.size());
        }
    }
    return 0;
}
