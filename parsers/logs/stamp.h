#pragma once

#include "parsers/logs/text_cursor.h"

#include <chrono>

namespace oddnode {

/// What a time as written counts from.
enum class TimeKind : std::uint8_t {
    None,
    Utc,      ///< 1970 in UTC
    Local,    ///< 1970 on the node's clock
    Yearless, ///< the start of a leap year on the node's clock
    Uptime,   ///< the boot
};

struct WrittenTime {
    std::chrono::microseconds value{0};
    TimeKind kind = TimeKind::None;
};

constexpr std::chrono::days leapYearLength{366};

struct Stamp {
    enum class Style : std::uint8_t { Other, MonthName, Iso, MonthFirst, Seconds };

    WrittenTime time;
    Style style = Style::Other;
    bool bracketed = false;
    bool yearFollowsTime = false;
    /// As only dmesg writes it: "2026-03-09T06:07:08,123456+00:00".
    bool isKernelIso = false;
    /// The distance from UTC, when one other than zero is written.
    std::int16_t offsetMinutes = 0;
};

/// Reads a timestamp in any common layout, bare or in brackets. The cursor moves only on success.
bool takeStamp(TextCursor& cursor, Stamp& stamp);

bool isMonthOrWeekday(std::string_view word);

} // namespace oddnode
