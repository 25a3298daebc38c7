#pragma once

#include "widgets/common/view.h"

namespace oddnode {

class FilesView : public View {
public:
    explicit FilesView(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
