#include "parsers/logs/time_sequence.h"

namespace oddnode {

using namespace std::chrono;

microseconds TimeSequence::unwrapYear(microseconds withinYear) {
    constexpr int mostYears = 50;
    constexpr days near{31};
    microseconds time = withinYear + (m_year * leapYearLength);
    if (m_yearless) {
        const microseconds step = time - *m_yearless;
        // A late arrival from December, or the return from a clock that was briefly reset to January.
        const bool back = step > leapYearLength - near || (step > leapYearLength / 2 && m_beforeTurn &&
                                                           abs(time - leapYearLength - *m_beforeTurn) < near);
        if (step < -leapYearLength / 2 && m_year < mostYears) {
            m_beforeTurn = m_yearless;
            ++m_year;
        } else if (back && m_year > -mostYears) {
            --m_year;
        }
        time = withinYear + (m_year * leapYearLength);
    }
    m_yearless = time;
    return time;
}

microseconds TimeSequence::unwrapBoot(microseconds uptime) {
    constexpr years longestHistory{50};
    if (uptime < seconds(1) && m_last.value - m_boot > minutes(1) && m_last.value < longestHistory) {
        m_boot = m_last.value + seconds(1);
    }
    return m_boot + uptime;
}

} // namespace oddnode
