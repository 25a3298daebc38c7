#pragma once

#include "models/domain/atom.h"

#include <QStringList>

#include <utility>
#include <vector>

namespace oddnode {

struct CoreModule {
    enum class State : std::uint8_t { Verified, Unverified, Mismatched, Missing };

    QString path;
    QString buildId;
    State state = State::Missing;
};

/// Where to look for the files that a core mapped.
struct SymbolSearch {
    QStringList executables;
    QString sysroot;
    /// ELF files found among the evidence.
    QStringList candidates;
    bool debuginfod = false;

    bool operator==(const SymbolSearch&) const = default;
};

/// What a core holds besides its stacks and facts.
struct CoreSummary {
    QStringList argv;
    std::vector<std::pair<QString, QString>> environment;
    std::vector<CoreModule> modules;
    bool truncated = false;
    /// What it was read with, so that it can be opened again in the same way.
    SymbolSearch search;
};

} // namespace oddnode
