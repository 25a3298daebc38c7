#pragma once

#include "parsers/elf/process/machine_frame.h"

#include <deque>
#include <functional>

namespace oddnode::elf {

/// Collects a stack of any depth in bounded memory. It keeps both ends of each recursion and counts the rest.
class FrameFolder {
public:
    /// How many frames of the source a frame stands for.
    using Weigh = std::function<std::uint64_t(const MachineFrame&)>;

    explicit FrameFolder(Weigh weigh) : m_weigh(std::move(weigh)) {}

    void add(const MachineFrame& frame);
    [[nodiscard]] std::vector<MachineFrame> finish();

private:
    [[nodiscard]] std::size_t periodAtEnd() const;
    void endFold();
    void dropMiddle();

    Weigh m_weigh;
    std::vector<MachineFrame> m_kept;
    /// While frames repeat: the length of the cycle, how many have gone by, and the latest of those.
    std::size_t m_period = 0;
    std::uint64_t m_repeated = 0;
    std::deque<MachineFrame> m_latest;
};

} // namespace oddnode::elf
