#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class MatrixView : public View {
public:
    explicit MatrixView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
