#include "models/case/case_json.h"
#include "tests/fuzz/fuzz_target.h"

using namespace oddnode;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = fuzz::textOf(data, size);
    if (const Result<StoredCase> stored = caseFromJson(QByteArray(text.data(), std::ssize(text)))) {
        fuzz::require(caseFromJson(caseToJson(*stored)).has_value());
    }
    return 0;
}
