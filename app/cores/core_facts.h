#pragma once

#include "models/domain/document.h"
#include "parsers/elf/core_overview.h"

namespace oddnode::cores {

/// Adds a core's stacks and problems, and its command line, environment and libraries in the forms that are compared.
void fillDocument(Document& document, elf::CoreOverview overview);

} // namespace oddnode::cores
