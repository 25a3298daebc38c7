#include "parsers/formats/jobs/options.h"
#include "parsers/formats/shapes/pairs.h"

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
                    {"Buil*"},
                    {"Bindir"},
                    {"Datadir"},
                    {"Libdir"},
                    {"Mandir"},
                    {"Pkg*"},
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

bool continues(const Pair& /*pair*/, Text above, Text line) {
    return above.ends_with(',') || line.starts_with('\'') || (line.ends_with('\'') && !contains(line, ": "));
}

std::string unwrapped(const Pair& pair) {
    std::string value(pair.value);
    for (const TextLine& line : pair.wrapped) {
        value += concat({" ", trimmed(line.text)});
    }
    return value;
}

} // namespace

std::size_t readOmpiInfo(const Input& input, Output& output) {
    const bool isTop = input.text(input.first.starts_with("Package: ") ? 1 : 0).starts_with("Open MPI: ");
    if (!isTop && !(input.first.starts_with("MCA ") && contains(input.first, " (MCA v"))) {
        return 0;
    }
    const PairBlock block = readPairs(input, 0, fields, {.continues = continues});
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
            addConfigureOptions(input, output, shellWords(unwrapped(pair)), pair.line);
        } else if (findField(fields, pair.name)->kind != Ignored) {
            addField(output, {"mpi/", "Open MPI "}, fields, {pair.name, unwrapped(pair), pair.line});
        }
    }
    if (isTop && hasComponents) {
        output.addListing(input, "mpi/component");
    }
    return block.end;
}

} // namespace oddnode::formats
