#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class StacksView : public View {
public:
    explicit StacksView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
