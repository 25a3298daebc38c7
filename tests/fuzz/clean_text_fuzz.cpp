#include "parsers/io/clean_text.h"
#include "tests/fuzz/fuzz_target.h"

using namespace oddnode;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const CleanText clean = cleanText(fuzz::textOf(data, size));
    fuzz::require(std::ranges::is_sorted(clean.lines, {}, &TextLine::number));
    for (const TextLine& line : clean.lines) {
        fuzz::require(line.number.valid() && line.text.find('\n') == std::string_view::npos);
    }
    return 0;
}
