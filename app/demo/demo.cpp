#include "app/demo/demo.h"

namespace oddnode {

Result<void> unpackDemo(const QString&) {
    return {};
}
Result<QString> cachedDemo() {
    return {};
}

} // namespace oddnode
