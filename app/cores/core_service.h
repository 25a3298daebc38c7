#pragma once

#include "models/domain/core_inspector.h"
#include "parsers/loader/loader.h"

namespace oddnode {

/// Both work through helper processes, which start on first use. `inputs` tell where a compressed core came from, so
/// that its program is found beside it.
std::unique_ptr<CoreReader> makeCoreReader(const std::vector<Input>& inputs = {});
std::shared_ptr<CoreInspector> makeCoreInspector();

} // namespace oddnode
