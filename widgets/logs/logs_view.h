#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class LogsView : public View {
public:
    explicit LogsView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
