#include "parsers/formats/registry.h"

namespace oddnode::formats {

#define FORMAT(name, reader) Reader reader;
#include "parsers/formats/registry.inc"
#undef FORMAT

std::span<const Format> registry() {
    static const std::vector<Format> all{
#define FORMAT(name, reader) {(name), (reader)},
#include "parsers/formats/registry.inc"
#undef FORMAT
    };
    return all;
}

} // namespace oddnode::formats
