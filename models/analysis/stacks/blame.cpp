#include "models/analysis/stacks/blame.h"

namespace oddnode {

std::optional<std::size_t> blamedFrame(const Stack&) {
    return {};
}
Atom comparableName(const Frame& frame) {
    return frame.function;
}
QString describeFault(const Stack& stack) {
    return stack.reason;
}

} // namespace oddnode
