#include "models/analysis/knowledge.h"
#include "tests/fuzz/fuzz_target.h"

using namespace oddnode;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const QByteArray toml = fuzz::bytesOf(data, size);
    Knowledge knowledge;
    knowledge.rules.add("site.toml", toml);
    knowledge.relevance.add("site.toml", toml);
    const double weight = knowledge.relevance.about(Atom("env/PATH")).weight;
    fuzz::require(weight >= 0 && weight <= Relevance::highest);
    return 0;
}
