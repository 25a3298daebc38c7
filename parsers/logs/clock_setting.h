#pragma once

#include "models/domain/document.h"
#include "parsers/logs/line_index.h"
#include "parsers/logs/log_clock.h"

namespace oddnode {

/// A log while its clock is set.
struct ClockedLog {
    SourcePtr source;
    const LineIndex* index = nullptr;
    LogClock clock;
    QStringList assumptions;
};

struct ClockedNode {
    NodeClock wanted;
    std::vector<ClockedLog> logs;
    /// All of the node's, for what they say of the date and the boot.
    std::vector<const Document*> documents;
};

/// Fills in the year, zone and boot time that each log leaves out, from the node's other files and then from other
/// nodes'. Returns the distance from UTC that most nodes state.
std::chrono::minutes setClocks(std::vector<ClockedNode>& nodes);

/// Places the logs of a node that count seconds since the boot. The dated logs must be placed already.
void placeBoots(ClockedNode& node);

} // namespace oddnode
