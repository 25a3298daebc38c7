#pragma once

#include "models/analysis/stacks/crash_groups.h"

namespace oddnode {

/// "lim crashed in getNvidiaGpu (SIGSEGV, NULL read)". The caller tells apart two crashes in one function.
QString crashTitle(const Crash& crash, bool withCaller);

/// Sentences on how often it happened, and on how far its core, traces and kernel lines agree.
QStringList crossCheck(const Crash& crash);

} // namespace oddnode
