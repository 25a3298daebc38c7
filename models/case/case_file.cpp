#include "models/case/case_file.h"

namespace oddnode {

bool isCaseFile(const QString&) {
    return false;
}
Result<OpenedCase> openCase(const QString&) {
    return {};
}

} // namespace oddnode
