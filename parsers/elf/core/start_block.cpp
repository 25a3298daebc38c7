#include "parsers/elf/core/start_block.h"

#include <elf.h>

namespace oddnode::elf {

namespace {

constexpr std::uint64_t mostWords = 1 << 18;
constexpr std::size_t longestString = 128 << 10;
constexpr std::size_t mostText = 8 << 20;

/// The stack holds argc, argv, envp and the auxiliary vector, in that order, just below the bytes of AT_RANDOM.
std::optional<Address> findAuxiliaryVector(const CoreImage& core) {
    const CoreNotes& notes = core.notes();
    const Address top = notes.auxiliaryValue(AT_RANDOM) / wordSize * wordSize;
    for (Address at = top; top - at < smallestPage; at -= wordSize) {
        if (core.word(at) == AT_PAGESZ && core.word(at + wordSize) == notes.auxiliaryValue(AT_PAGESZ)) {
            while (top - at < smallestPage && notes.auxiliary.contains(core.word(at - (2 * wordSize)).value_or(0)) &&
                   core.word(at - wordSize) != 0) {
                at -= 2 * wordSize;
            }
            return at;
        }
    }
    return std::nullopt;
}

/// Going down from the auxiliary vector there are pointers and zeros, and then the first small number is argc.
std::optional<Address> findArgumentCount(const CoreImage& core, Address vector) {
    for (std::uint64_t below = 1; below < mostWords; ++below) {
        const Address at = vector - (below * wordSize);
        const auto word = core.word(at);
        if (!word) {
            break;
        }
        if (*word != 0 && *word < below && core.word(at + ((*word + 1) * wordSize)) == 0) {
            return at;
        }
    }
    return std::nullopt;
}

std::vector<std::string> readStrings(const CoreImage& core, std::span<const Address> pointers) {
    std::vector<std::string> strings;
    std::size_t total = 0;
    for (const Address pointer : pointers) {
        if (pointer == 0 || total > mostText) {
            break;
        }
        strings.push_back(core.cString(pointer, longestString));
        total += strings.back().size();
    }
    return strings;
}

} // namespace

std::optional<StartBlock> readStartBlock(const CoreImage& core) {
    const auto vector = findAuxiliaryVector(core);
    const auto count = vector ? findArgumentCount(core, *vector) : std::nullopt;
    if (!vector || !count) {
        return std::nullopt;
    }
    std::vector<Address> pointers = core.words(*count + wordSize, (*vector - *count) / wordSize);
    const std::uint64_t argc = core.word(*count).value_or(0);
    if (argc >= pointers.size()) {
        return std::nullopt;
    }
    const std::span arguments = std::span(pointers).first(argc);
    // getopt reorders the pointers, but the strings stay as they were typed.
    if (std::ranges::all_of(arguments, [&](Address pointer) { return pointer > *vector; })) {
        std::ranges::sort(arguments);
    }
    StartBlock block{readStrings(core, arguments), readStrings(core, std::span(pointers).subspan(argc + 1))};
    if (block.arguments.empty() || block.arguments.front().empty()) {
        return std::nullopt;
    }
    return block;
}

} // namespace oddnode::elf
