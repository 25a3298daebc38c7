#include "app/cores/core_service.h"

namespace oddnode {

std::unique_ptr<CoreReader> makeCoreReader() {
    return {};
}
std::shared_ptr<CoreInspector> makeCoreInspector() {
    return {};
}

} // namespace oddnode
