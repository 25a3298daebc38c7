#include "app/collect/collect_dialog.h"

namespace oddnode {

void openCollectDialog(QWidget*, const std::function<void(const QString&)>&) {}

} // namespace oddnode
