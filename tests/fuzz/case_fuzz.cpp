#include "models/case/case_json.h"
#include "tests/fuzz/fuzz_target.h"

using namespace oddnode;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (const Result<StoredCase> stored = caseFromJson(fuzz::bytesOf(data, size))) {
        fuzz::require(caseFromJson(caseToJson(*stored)).has_value());
    }
    return 0;
}
