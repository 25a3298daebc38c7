#include "parsers/formats/traces/dialects.h"

#include "parsers/io/strings.h"

namespace oddnode::traces {
namespace {

const Pattern address(R"(\[0x[0-9a-f]{5,}\])");
const Pattern namedSignal(R"(\b(SIG[A-Z]{3,4})\b|(?i:signal):? (\d\d?)\b|(Segmentation fault|Bus error))");

/// The frame that ends with this address. It starts after the blank before its module, and never before `earliest`.
std::string_view frameEndingIn(std::string_view tail, const char* earliest) {
    const std::string_view before = trimmed(std::string_view(earliest, tail.data()));
    if (before.empty()) {
        return tail;
    }
    return spanning(before.substr(before.find_last_of(" \t\n") + 1), tail);
}

/// A program's own handler says what it likes above the frames, and often names the signal.
void readHandlerLine(Draft& draft, std::string_view above) {
    constexpr std::size_t reach = 200;
    above.remove_prefix(above.size() - std::min(above.size(), reach));
    if (const Match match = namedSignal.find(above)) {
        for (std::size_t group = 1; group <= 3; ++group) {
            setSignal(draft.stack, signalNamed(match[group]));
        }
    }
}

void read(Builder& out) {
    const std::string_view text = out.stream().text();
    const char* earliest = text.data();
    Draft* draft = nullptr;
    bool hasOffset = false;
    for (const std::string_view record : out.stream().records(address)) {
        const std::string_view tail = record.substr(0, record.find(']') + 1);
        auto frame = readSymbolFrame(frameEndingIn(tail, earliest));
        const char* const previousEnd = std::exchange(earliest, tail.data() + tail.size());
        if (!frame) {
            continue;
        }
        const std::string_view between(previousEnd, frame->part.data());
        if (draft == nullptr || out.current(frame->part, 2) == nullptr || namedSignal.find(between)) {
            draft = &out.begin(frame->part, Draft::Role::Dropped);
            readHandlerLine(*draft, between);
            hasOffset = false;
        }
        hasOffset = hasOffset || contains(frame->part, "+0x");
        const bool outermost = frame->frame.function == "_start" || frame->frame.function == "clone";
        out.addFrame(*draft, std::move(frame->frame), frame->part);
        draft->closed = outermost;
        // Hardware listings have bracketed addresses too.
        if (hasOffset && draft->stack.frames.size() > 1) {
            draft->role = Draft::Role::Trace;
        }
    }
}

} // namespace

const Dialect glibc{"glibc", R"(\+0x[0-9a-f]+\) ?\[0x)", read};

} // namespace oddnode::traces
