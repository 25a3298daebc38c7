#pragma once

namespace oddnode {

/// How a view asks a core for more.
class CoreInspector {};

} // namespace oddnode
