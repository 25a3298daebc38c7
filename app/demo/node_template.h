#pragma once

#include <QString>

namespace oddnode {

/// One node's copy of a demo file. The result is the same on every call and every machine.
///
///     @SET text      a line that only the nodes in SET have
///     ${node}        the node's name
///     ${10..99}      a number in that range
///     ${pid+20}      the node's first process id, which has four digits, plus 20
QString fillNodeTemplate(const QString& text, const QString& node);

} // namespace oddnode
