#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class GpusView : public View {
public:
    explicit GpusView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
