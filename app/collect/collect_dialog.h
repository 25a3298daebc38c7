#pragma once

#include <QWidget>

namespace oddnode {

/// Opens File > Collect without blocking. `load` is called with each folder that the admin wants loaded.
void openCollectDialog(QWidget* parent, const std::function<void(const QString& folder)>& load);

} // namespace oddnode
