#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class ReportView : public View {
public:
    explicit ReportView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
