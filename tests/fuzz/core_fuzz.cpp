#include "parsers/elf/core_overview.h"
#include "parsers/elf/core_queries.h"
#include "tests/fuzz/fuzz_target.h"

/// The input is a core file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace oddnode;
    static elf::SymbolStore store;
    const QByteArray bytes(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size));
    if (const auto core = elf::OpenCore::open(memorySource("core", bytes), {}, store)) {
        const elf::CoreOverview overview = overviewOf(**core);
        const bool answered = frameDetail(**core, {}) && memoryAt(**core, {}, "sp");
        fuzz::require(answered != overview.stacks.empty());
        fuzz::require(mappingsOf(**core).size() >= (*core)->space().core().segments().size());
    }
    return 0;
}
