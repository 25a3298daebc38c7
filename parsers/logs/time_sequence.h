#pragma once

#include "parsers/logs/stamp.h"

namespace oddnode {

/// Follows a log's times in file order, and makes them comparable: it counts the turns of a year that is not written,
/// and the boots between which seconds start again.
class TimeSequence {
public:
    /// A record with no time of its own takes that of the one before.
    WrittenTime next(WrittenTime written) {
        if (written.kind == TimeKind::Yearless) {
            written.value = unwrapYear(written.value);
        } else if (written.kind == TimeKind::None || (written.kind == TimeKind::Uptime && isDated())) {
            return m_last;
        } else if (written.kind == TimeKind::Uptime) {
            written.value = unwrapBoot(written.value);
        }
        return m_last = written;
    }

    [[nodiscard]] WrittenTime last() const { return m_last; }
    [[nodiscard]] std::optional<std::chrono::microseconds> lastYearless() const { return m_yearless; }
    /// Where the last boot starts among the uptimes.
    [[nodiscard]] std::chrono::microseconds lastBoot() const { return m_boot; }

private:
    [[nodiscard]] bool isDated() const { return m_last.kind != TimeKind::None && m_last.kind != TimeKind::Uptime; }
    std::chrono::microseconds unwrapYear(std::chrono::microseconds withinYear);
    std::chrono::microseconds unwrapBoot(std::chrono::microseconds uptime);

    WrittenTime m_last;
    int m_year = 0;
    std::optional<std::chrono::microseconds> m_yearless;
    std::optional<std::chrono::microseconds> m_beforeTurn;
    std::chrono::microseconds m_boot{0};
};

} // namespace oddnode
