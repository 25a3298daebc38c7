#pragma once

#include "models/domain/core_inspector.h"
#include "widgets/common/view.h"

namespace oddnode {

class CoreView : public View {
public:
    explicit CoreView(Workspace& workspace, std::shared_ptr<CoreInspector> /*inspector*/) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
