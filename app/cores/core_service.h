#pragma once

#include "models/domain/core_inspector.h"
#include "parsers/loader/loader.h"

namespace oddnode {

/// Both work through helper processes, which start on first use.
std::unique_ptr<CoreReader> makeCoreReader();
std::shared_ptr<CoreInspector> makeCoreInspector();

} // namespace oddnode
