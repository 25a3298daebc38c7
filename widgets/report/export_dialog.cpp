#include "widgets/report/export_dialog.h"

namespace oddnode {

void openExportDialog(Workspace&, QWidget*) {}

} // namespace oddnode
