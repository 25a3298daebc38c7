#include "parsers/logs/clock_setting.h"

#include <QFileInfo>

#include <re2/re2.h>

namespace oddnode {
namespace {

using namespace std::chrono;
using OffsetVotes = std::map<int, std::uint32_t>;

/// A log with no year is taken to end no later than this.
struct Horizon {
    microseconds time{0};
    QString reason;
};

std::optional<int> winnerOf(const OffsetVotes& votes) {
    if (votes.empty()) {
        return std::nullopt;
    }
    return std::ranges::max_element(votes, {}, &OffsetVotes::value_type::second)->first;
}

std::optional<int> statedOffset(const ClockedNode& node) {
    OffsetVotes votes;
    for (const ClockedLog& log : node.logs) {
        for (const auto& [offset, count] : log.index->tally().offsets) {
            votes[offset] += count;
        }
    }
    return winnerOf(votes);
}

std::optional<microseconds> latestDate(const ClockedNode& node) {
    std::optional<microseconds> latest;
    for (const ClockedLog& log : node.logs) {
        const WrittenTime last = log.index->times().last();
        if (last.kind == TimeKind::Utc || last.kind == TimeKind::Local) {
            latest = std::max(latest, std::optional(last.value));
        }
    }
    return latest;
}

/// One for all nodes, so that their logs cannot end up a year apart.
Horizon sharedHorizon(const std::vector<ClockedNode>& nodes) {
    std::vector<microseconds> dates;
    for (const ClockedNode& node : nodes) {
        if (const std::optional<microseconds> latest = latestDate(node)) {
            dates.push_back(*latest);
        }
    }
    if (!dates.empty()) {
        std::ranges::sort(dates);
        return {dates[dates.size() / 2] + days(120), "from the logs that give one"};
    }
    QDateTime changed;
    for (const ClockedNode& node : nodes) {
        for (const ClockedLog& log : node.logs) {
            if (const QString path = log.source->localPath(); !path.isEmpty()) {
                changed = std::max(changed, QFileInfo(path).lastModified());
            }
        }
    }
    if (changed.isValid()) {
        return {seconds(changed.toSecsSinceEpoch()) + days(2), "from when the files were last changed"};
    }
    return {seconds(QDateTime::currentSecsSinceEpoch()) + days(2), "from today's date"};
}

/// logrotate names a file after the day on which it was closed.
std::optional<Horizon> horizonInName(const QString& name) {
    static const RE2 dated(R"([-._](20\d\d)-?(\d\d)-?(\d\d)(?:\.[a-z0-9]+)?$)");
    int year = 0;
    int month = 0;
    int day = 0;
    if (!RE2::PartialMatch(name.toStdString(), dated, &year, &month, &day) || !QDate::isValid(year, month, day)) {
        return std::nullopt;
    }
    return Horizon{days(QDate(1970, 1, 1).daysTo(QDate(year, month, day)) + 32), "from the file's name"};
}

int yearOf(microseconds time) {
    return static_cast<int>(year_month_day(floor<days>(Timestamp(time))).year());
}

void setYear(ClockedLog& log, const Horizon& shared) {
    const std::optional<microseconds> last = log.index->times().lastYearless();
    if (!last) {
        log.clock.firstYear = yearOf(shared.time);
        return;
    }
    const Horizon horizon = horizonInName(log.source->name()).value_or(shared);
    log.clock.firstYear = yearOf(horizon.time) + 1;
    log.clock.firstYear -= yearOf(log.clock.withYear(*last)) - log.clock.firstYear;
    while (log.clock.withYear(*last) > horizon.time) {
        --log.clock.firstYear;
    }
    const int lastYear = yearOf(log.clock.withYear(*last));
    const QString years = lastYear == log.clock.firstYear ? QString::number(lastYear)
                                                          : QString("%1 to %2").arg(log.clock.firstYear).arg(lastYear);
    log.assumptions << QString("The year is not written. Taken as %1, %2.").arg(years, horizon.reason);
}

struct ZoneChoice {
    std::vector<LogClock::ZoneStep> steps;
    QString sentence;
};

ZoneChoice chooseZone(const ClockedNode& node, std::optional<int> usualOffset) {
    QString opening = "The time zone is not written.";
    if (!node.wanted.zone.isEmpty()) {
        if (const QTimeZone zone(node.wanted.zone.toUtf8()); zone.isValid()) {
            return {stepsOf(zone), QString("Times are read in %1, as set for this node.").arg(node.wanted.zone)};
        }
        opening = QString("The time zone \"%1\" is not known.").arg(node.wanted.zone);
    }
    const std::optional<int> own = statedOffset(node);
    const std::optional<int> offset = own ? own : usualOffset;
    if (!offset) {
        return {{{}}, opening + " Taken as UTC."};
    }
    return {{{.offset = minutes(*offset)}},
            QString("%1 Taken as %2, which %3 state.")
                .arg(opening, QString::fromUtf8(QTimeZone(*offset * 60).id()),
                     own ? "this node's other records" : "other nodes' logs")};
}

void setNodeClocks(ClockedNode& node, const Horizon& horizon, std::optional<int> usualOffset) {
    const ZoneChoice zone = chooseZone(node, usualOffset);
    for (ClockedLog& log : node.logs) {
        setYear(log, horizon);
        log.clock.zone = zone.steps;
        log.clock.shift = node.wanted.offset;
        const auto& kinds = log.index->extremes();
        if (kinds.contains(TimeKind::Local) || kinds.contains(TimeKind::Yearless)) {
            log.assumptions << zone.sentence;
        }
        if (kinds.empty()) {
            log.assumptions << "No line has a time, so the lines come before all others, in the file's order.";
        } else if (node.wanted.offset.count() != 0) {
            log.assumptions << QString("Times are moved by %1 s, as set for this node.")
                                   .arg(duration<double>(node.wanted.offset).count(), 0, 'g', 12);
        }
    }
    placeBoots(node);
}

} // namespace

minutes setClocks(std::vector<ClockedNode>& nodes) {
    OffsetVotes votes;
    for (const ClockedNode& node : nodes) {
        if (const std::optional<int> offset = statedOffset(node)) {
            ++votes[*offset];
        }
    }
    const std::optional<int> usualOffset = winnerOf(votes);
    const Horizon horizon = sharedHorizon(nodes);
    for (ClockedNode& node : nodes) {
        setNodeClocks(node, horizon, usualOffset);
    }
    return minutes(usualOffset.value_or(0));
}

} // namespace oddnode
