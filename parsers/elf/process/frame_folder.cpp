#include "parsers/elf/process/frame_folder.h"

namespace oddnode::elf {

namespace {

constexpr std::size_t longestCycle = 32;
constexpr std::size_t leastShown = 3;
constexpr std::size_t mostKept = 1024;

} // namespace

void FrameFolder::add(const MachineFrame& frame) {
    if (m_period != 0 && frame.pc == m_kept[m_kept.size() - m_period + (m_repeated % m_period)].pc) {
        ++m_repeated;
        m_latest.push_back(frame);
        if (m_latest.size() > longestCycle) {
            m_kept.back().foldedAfter += m_weigh(m_latest.front());
            m_latest.pop_front();
        }
        return;
    }
    endFold();
    m_kept.push_back(frame);
    dropMiddle();
    m_period = periodAtEnd();
}

std::size_t FrameFolder::periodAtEnd() const {
    for (std::size_t period = 1; period <= longestCycle; ++period) {
        const std::size_t length = std::max(2 * period, leastShown);
        if (length > m_kept.size()) {
            break;
        }
        const auto run = std::span(m_kept).last(length);
        if (std::ranges::equal(run.first(length - period), run.subspan(period), {}, &MachineFrame::pc,
                               &MachineFrame::pc)) {
            return period;
        }
    }
    return 0;
}

/// A short recursion is kept whole.
void FrameFolder::endFold() {
    for (; m_repeated > longestCycle && m_latest.size() > m_period; m_latest.pop_front()) {
        m_kept.back().foldedAfter += m_weigh(m_latest.front());
    }
    m_kept.insert(m_kept.end(), m_latest.begin(), m_latest.end());
    m_latest.clear();
    m_period = 0;
    m_repeated = 0;
}

/// For a recursion with no fixed cycle, such as a parser's.
void FrameFolder::dropMiddle() {
    if (m_kept.size() < mostKept) {
        return;
    }
    const auto first = m_kept.begin() + (mostKept / 4);
    const auto last = m_kept.end() - (mostKept / 4);
    for (const MachineFrame& frame : std::span(first, last)) {
        std::prev(first)->foldedAfter += m_weigh(frame) + frame.foldedAfter;
    }
    m_kept.erase(first, last);
}

std::vector<MachineFrame> FrameFolder::finish() {
    endFold();
    return std::move(m_kept);
}

} // namespace oddnode::elf
