#include "app/window/run_window.h"

namespace oddnode {

void runWindow(const Case&, const QString&) {}

} // namespace oddnode
