#pragma once

#include <QStringList>

#include <vector>

namespace oddnode {

/// How the collection from one node is going.
struct NodeStatus {
    enum class State : std::uint8_t { Waiting, Running, Collected, Unreachable, TimedOut, Failed, Cancelled };

    QString node;
    State state = State::Waiting;
    int files = 0;
    std::int64_t bytes = 0;
    /// Why it ended early.
    QString cause;
    /// Items that were there but gave no answer, such as "nvidia-smi.txt timed-out".
    QStringList misses;

    [[nodiscard]] bool ended() const { return state != State::Waiting && state != State::Running; }
    [[nodiscard]] QString stateText() const;
    /// The cause, or else the misses.
    [[nodiscard]] QString detail() const;
};

/// Such as "Collected 6 of 8 nodes; unreachable: gpu[03-04]".
QString summarise(const std::vector<NodeStatus>& nodes);

} // namespace oddnode
