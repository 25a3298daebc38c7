#pragma once

#include <QIcon>

namespace oddnode {

/// resources/icons/NAME.svg, in the text colour of whichever palette is current when it is painted.
QIcon themedIcon(const QString& name);

} // namespace oddnode
