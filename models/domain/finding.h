#pragma once

#include "models/domain/incident.h"

namespace oddnode {

enum class FindingKind : std::uint8_t { Crash, Difference, KnownFault };

/// How much a finding counts. A node is anomalous when one finding that sets it apart reaches `anomalous`.
namespace weight {
constexpr double cosmetic = 1;
constexpr double anomalous = 10;
/// No difference counts for more, so that a fault that was seen to happen outranks them all.
constexpr double strongestDifference = 30;
constexpr double knownFault = 40;
constexpr double crash = 50;
} // namespace weight

struct Finding {
    /// The same after a reload, so that notes and "ruled out" stay with it.
    QString id;
    FindingKind kind = FindingKind::Difference;
    /// One plain sentence.
    QString title;
    /// Sorted.
    std::vector<NodeId> nodes;
    /// What these nodes have, and what their peers have. Null when that does not apply.
    QString value;
    QString usual;
    /// More sentences: how the evidence agrees, what else was folded into this finding, why it scored as it did.
    QStringList details;

    /// From a rule: what it means, the next step, how sure that is, and where it is documented.
    QString meaning;
    QString advice;
    QString confidence;
    QStringList links;

    /// A column of the heat map: Crashes, GPU, Processes, Logs, Software, Settings, Kernel, Storage, Network, Hardware.
    QString category;
    /// The facts that it is about.
    std::vector<Atom> keys;
    double score = 0;
    /// False when it points at no node in particular: every peer shares it, or its nodes are victims.
    bool separates = true;
    /// The most telling first. Entries for other nodes show the usual value.
    std::vector<Evidence> evidence;
    /// The admin's reason, once ruled out.
    QString ruledOutBecause;
};

} // namespace oddnode
