#include "widgets/logs/timeline_series.h"

#include "models/items/tone.h"
#include "widgets/common/text.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>

namespace oddnode {
namespace {

using namespace std::chrono;

/// Each lane is one unit high, and leaves a gap above.
constexpr double laneFill = 0.85;

QCategoryAxis* addAxis(QChart& chart, Qt::Alignment side, double length) {
    auto* axis = new QCategoryAxis;
    axis->setRange(0, length);
    axis->setLabelsFont(scaledFont(QApplication::font(), 0.85));
    axis->setLabelsColor(QApplication::palette().color(QPalette::Text));
    axis->setTruncateLabels(false);
    QColor faint = toneColor(Tone::Muted);
    faint.setAlpha(60);
    axis->setGridLineColor(faint);
    axis->setLinePenColor(faint);
    chart.addAxis(axis, side);
    return axis;
}

/// QDateTimeAxis knows only this machine's zone, and puts its ticks at odd times.
void addTimeAxis(QChart& chart, TimeRange span, const WallClock& clock) {
    constexpr int mostTicks = 7;
    constexpr std::array roundSteps{1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10'800, 21'600, 43'200};
    const microseconds least = (span.to - span.from) / mostTicks;
    const auto* fitting = std::ranges::find_if(roundSteps, [&](int step) { return seconds(step) >= least; });
    const seconds step = fitting == roundSteps.end() ? ceil<days>(least) : seconds(*fitting);
    QString format = step < minutes(1) ? "HH:mm:ss" : "HH:mm";
    if (span.to - span.from >= days(1)) {
        format = step < days(1) ? "MMM d HH:mm" : "yyyy-MM-dd";
    }
    QCategoryAxis* axis = addAxis(chart, Qt::AlignBottom, 1);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    const Timestamp before = span.from - ((span.from + clock.offset()).time_since_epoch() % step);
    for (Timestamp tick = before + step; tick < span.to; tick += step) {
        axis->append(clock.text(tick, format), shareOf(tick, span));
    }
}

class Plotter {
public:
    Plotter(QChart& chart, const Timeline& timeline, TimeRange span)
        : m_chart(&chart), m_timeline(&timeline), m_span(span) {}

    /// Heights grow with the square root of the count, so that one error still shows beside a flood.
    void addCounts(const QString& name, std::array<int, timelineBuckets> TimelineLane::* counts, const QColor& color) {
        double most = 1;
        for (const TimelineLane& lane : m_timeline->lanes) {
            most = std::max<double>(most, std::ranges::max(lane.messages));
        }
        for (const TimelineLane& lane : m_timeline->lanes) {
            const double base = baseOf(lane);
            QList<QPointF> outline;
            for (double bucket = 0; const int count : lane.*counts) {
                const double y = base + (count == 0 ? 0 : laneFill * std::max(0.2, std::sqrt(count / most)));
                outline << QPointF(bucket / timelineBuckets, y) << QPointF((bucket + 1) / timelineBuckets, y);
                ++bucket;
            }
            auto* area = new QAreaSeries;
            auto* upper = new QLineSeries(area);
            auto* lower = new QLineSeries(area);
            upper->replace(outline);
            lower->replace({{0, base}, {1, base}});
            area->setUpperSeries(upper);
            area->setLowerSeries(lower);
            add(area, name);
            area->setPen(Qt::NoPen);
            area->setBrush(color);
            // An area's marker has no colour while it takes its shape from the series.
            m_chart->legend()->markers(area).constFirst()->setShape(QLegend::MarkerShapeRectangle);
        }
    }

    void addSamples() {
        std::optional<std::pair<double, double>> range;
        for (const TimelineLane& lane : m_timeline->lanes) {
            for (const TimelineLane::Sample& sample : lane.samples) {
                const auto [low, high] = range.value_or(std::pair(sample.value, sample.value));
                range = {std::min(low, sample.value), std::max(high, sample.value)};
            }
        }
        if (!range) {
            return;
        }
        const auto [low, high] = *range;
        for (const TimelineLane& lane : m_timeline->lanes) {
            QList<QPointF> points;
            for (const TimelineLane::Sample& sample : lane.samples) {
                const double height = high > low ? (sample.value - low) / (high - low) : 0.5;
                points << QPointF(shareOf(sample.time, m_span), baseOf(lane) + 0.05 + (laneFill * height));
            }
            auto* line = new QLineSeries;
            line->replace(points);
            add(line, QString("%1–%2 ").arg(low).arg(high) + m_timeline->sampleUnit);
            line->setPen(QPen(toneColor(Tone::Good), 1.5));
        }
    }

    void addMarks(LogEvent event) {
        constexpr std::array shapes{QScatterSeries::MarkerShapeCircle, QScatterSeries::MarkerShapeRotatedRectangle,
                                    QScatterSeries::MarkerShapeRectangle, QScatterSeries::MarkerShapeTriangle};
        constexpr std::array tones{Tone::Bad, Tone::Warning, Tone::Warning, Tone::Accent};
        QList<QPointF> points;
        for (const TimelineLane& lane : m_timeline->lanes) {
            for (const TimelineLane::Mark& mark : lane.marks) {
                if (mark.event == event) {
                    points << QPointF(shareOf(mark.time, m_span), baseOf(lane) + 0.5);
                }
            }
        }
        if (points.isEmpty()) {
            return;
        }
        auto* marks = new QScatterSeries;
        marks->setMarkerShape(shapes.at(static_cast<std::size_t>(event)));
        marks->setMarkerSize(event == LogEvent::Crash || event == LogEvent::OomKill ? 12 : 16);
        marks->replace(points);
        add(marks, logEventName(event));
        marks->setColor(toneColor(tones.at(static_cast<std::size_t>(event))));
        marks->setBorderColor(QApplication::palette().color(QPalette::Base));
    }

private:
    [[nodiscard]] double baseOf(const TimelineLane& lane) const {
        return static_cast<double>(&m_timeline->lanes.back() - &lane);
    }

    void add(QAbstractSeries* series, const QString& name) {
        series->setName(name.toHtmlEscaped());
        m_chart->addSeries(series);
        for (QAbstractAxis* axis : m_chart->axes()) {
            series->attachAxis(axis);
        }
        m_chart->legend()->markers(series).constFirst()->setVisible(m_named.insert(name).second);
    }

    QChart* m_chart;
    const Timeline* m_timeline;
    TimeRange m_span;
    std::set<QString> m_named;
};

} // namespace

double shareOf(Timestamp time, TimeRange span) {
    return duration<double>(time - span.from) / (span.to - span.from);
}

void plotTimeline(QChart& chart, const Timeline& timeline, const LogSurvey* survey) {
    chart.removeAllSeries();
    for (QAbstractAxis* axis : chart.axes()) {
        chart.removeAxis(axis);
        delete axis;
    }
    chart.setBackgroundBrush(QApplication::palette().base());
    chart.legend()->setLabelColor(QApplication::palette().color(QPalette::Text));
    chart.legend()->setFont(scaledFont(QApplication::font(), 0.85));
    if (!timeline.span) {
        return;
    }
    addTimeAxis(chart, *timeline.span, survey->clock);
    QCategoryAxis* lanes = addAxis(chart, Qt::AlignLeft, static_cast<double>(timeline.lanes.size()));
    double top = 0;
    for (const TimelineLane& lane : timeline.lanes | std::views::reverse) {
        // Qt Charts reads labels as HTML, and drops one that repeats.
        const QString name = survey->incident->node(lane.node).name;
        const QString shown = QFontMetrics(lanes->labelsFont()).elidedText(name, Qt::ElideMiddle, 130);
        lanes->append(shown.toHtmlEscaped() + QString(lanes->count(), QChar(0x200B)), ++top);
    }
    Plotter plotter(chart, timeline, *timeline.span);
    QColor quiet = toneColor(Tone::Muted);
    quiet.setAlpha(80);
    plotter.addCounts("Messages", &TimelineLane::messages, quiet);
    plotter.addCounts("Errors", &TimelineLane::errors, toneColor(Tone::Bad));
    plotter.addSamples();
    for (const LogEvent event : allLogEvents) {
        plotter.addMarks(event);
    }
}

} // namespace oddnode
