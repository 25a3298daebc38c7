#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class ProcessesView : public View {
public:
    explicit ProcessesView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
