#pragma once

#include "widgets/common/view.h"

namespace oddnode {

/// Find across all evidence. Giving it the focus selects its text field.
class FindPanel : public View {
public:
    explicit FindPanel(Workspace& workspace) : View(workspace) {}

protected:
    void refresh() override {}
};

} // namespace oddnode
