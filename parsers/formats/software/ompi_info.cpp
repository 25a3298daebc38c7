#include "parsers/formats/jobs/options.h"
#include "parsers/formats/shapes/pairs.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

using enum Kind;

const Fields fields{{"Open MPI", Version, "version"},
                    {"MPI API", Version, "api", "API version"},
                    {"Prefix", Plain},
                    {"Configured architecture", Plain, "architecture"},
                    {"C compiler version", Version, "c_compiler_version", "C compiler version"},
                    {"C compiler absolute", Plain, "c_compiler", "C compiler"},
                    {"Fort compiler abs", Plain, "fortran_compiler", "Fortran compiler"},
                    {"Thread support", Plain},
                    {"Internal debug support", Switch},
                    {"MPI extensions", Members, "extensions"},
                    {"Built on", Identity, "built_on", "build date"},
                    {"Package"},
                    {"Open *"},
                    {"OPAL*"},
                    {"Configure*"},
                    {"Built *"},
                    {"C *"},
                    {"C++ *"},
                    {"Fort*"},
                    {"Java *"},
                    {"Wrapper *"},
                    {"Memory *"},
                    {"MPI*"},
                    {"MCA *"},
                    {"Fault *"},
                    {"FT *"}};

/// The value with the lines that ompi_info wrapped it onto.
std::string unwrapped(const Input& input, const Pair& pair, std::size_t end) {
    std::string value(pair.value);
    const TextLines lines = input.lines.first(end);
    auto at =
        static_cast<std::size_t>(std::ranges::lower_bound(lines, pair.line, {}, &TextLine::number) - lines.begin());
    while (++at < end && !contains(input.text(at), ": ")) {
        value += concat({" ", input.text(at)});
    }
    return value;
}

} // namespace

std::size_t readOmpiInfo(const Input& input, Output& output) {
    const bool isTop = input.first.starts_with("Package: Open MPI") || input.first.starts_with("Open MPI: ");
    if (!isTop && !(input.first.starts_with("MCA ") && contains(input.first, " (MCA v"))) {
        return 0;
    }
    const PairBlock block = readPairs(input, 0, fields);
    if (!input.isEnough(block.pairs.size(), 2)) {
        return 0;
    }
    bool hasComponents = false;
    for (const Pair& pair : block.pairs) {
        if (pair.name.starts_with("MCA ") && contains(pair.value, " (MCA v")) {
            const Text component = firstWord(pair.value);
            output.add({concat({"mpi/component/", pair.name.substr(4), "/", component}),
                        concat({"Open MPI's ", pair.name.substr(4), " component ", component}), "present", pair.line,
                        Plain, "mpi/component"});
            hasComponents = true;
        } else if (pair.name == "Configure command line") {
            addConfigureOptions(input, output, shellWords(unwrapped(input, pair, block.end)), pair.line);
        } else if (findField(fields, pair.name)->kind != Ignored) {
            addField(output, {"mpi/", "Open MPI "}, fields, {pair.name, unwrapped(input, pair, block.end), pair.line});
        }
    }
    if (isTop && hasComponents) {
        output.addListing(input, "mpi/component");
    }
    return block.end;
}

} // namespace oddnode::formats
