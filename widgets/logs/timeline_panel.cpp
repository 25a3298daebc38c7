#include "widgets/logs/timeline_panel.h"

#include "widgets/common/hint_stack.h"
#include "widgets/logs/elided_label.h"
#include "widgets/logs/timeline_chart.h"

#include <QToolButton>

namespace oddnode {

TimelinePanel::TimelinePanel(Workspace& workspace)
    : m_workspace(&workspace), m_sentence(new ElidedLabel("firstTrouble")), m_showFirst(new QToolButton),
      m_wholeSpan(new QToolButton), m_samples(new QComboBox), m_chart(new TimelineChart),
      m_stack(new HintStack(m_chart)) {
    m_showFirst->setObjectName("showFirstTrouble");
    m_showFirst->setText("Show");
    m_showFirst->setToolTip("Go to that line");
    m_wholeSpan->setObjectName("wholeSpan");
    m_wholeSpan->setAccessibleName("Clear the time range");
    m_wholeSpan->setToolTip("Only this time range is shown. Click to show all times.");
    m_samples->setObjectName("timelineSamples");
    m_samples->setAccessibleName("GPU samples to plot");
    m_samples->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_samples->setMinimumContentsLength(14);

    auto* heading = new QHBoxLayout;
    heading->addWidget(m_sentence, 1);
    heading->addWidget(m_showFirst);
    heading->addWidget(m_wholeSpan);
    heading->addWidget(m_samples);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(heading);
    layout->addWidget(m_stack, 1);

    connect(m_showFirst, &QToolButton::clicked, this,
            [this] { emit lineChosen(m_request.survey->troubles.front().evidence); });
    connect(m_wholeSpan, &QToolButton::clicked, this, [this] { m_workspace->setTimeRange(std::nullopt); });
    connect(m_samples, &QComboBox::currentIndexChanged, this, &TimelinePanel::rebuild);
    connect(m_chart, &TimelineChart::rangeChosen, m_workspace, &Workspace::setTimeRange);
    connect(m_chart, &TimelineChart::timeChosen, this, &TimelinePanel::timeChosen);
    connect(m_chart, &TimelineChart::lineChosen, this, &TimelinePanel::lineChosen);
    showSurvey();
    rebuild();
}

void TimelinePanel::plot(const LogSurveyPtr& survey, std::vector<NodeId> lanes, std::vector<NodeLog> logs) {
    const bool isNew = survey != m_request.survey;
    m_request = {survey, std::move(lanes), std::move(logs)};
    if (isNew) {
        showSurvey();
    }
    rebuild();
}

void TimelinePanel::setCursorTime(std::optional<Timestamp> time) {
    m_chart->setCursorTime(time);
}

void TimelinePanel::showSurvey() {
    const LogSurveyPtr& survey = m_request.survey;
    m_sentence->setSentence(survey ? describeTroubles(*survey) : QString());
    m_showFirst->setVisible(survey && !survey->troubles.empty());
    const QSignalBlocker quiet(m_samples);
    const QString chosen = m_samples->currentText();
    m_samples->clear();
    if (survey && !survey->sampleNames.isEmpty()) {
        m_samples->addItems(survey->sampleNames + QStringList{"No GPU samples"});
        m_samples->setCurrentIndex(std::max(0, m_samples->findText(chosen)));
    }
    m_samples->setVisible(m_samples->count() > 0);
}

void TimelinePanel::rebuild() {
    m_request.range = m_workspace->timeRange();
    m_request.sampleName = m_samples->currentText();
    const LogSurveyPtr survey = m_request.survey;
    m_wholeSpan->setVisible(survey && m_request.range);
    if (!survey) {
        m_building.cancel();
        m_chart->setTimeline(nullptr, {});
        return;
    }
    if (m_request.range) {
        m_wholeSpan->setText(survey->clock.text(m_request.range->from, "HH:mm:ss–") +
                             survey->clock.text(m_request.range->to, "HH:mm:ss  ×"));
    }
    m_building.start([request = m_request](const Progress& progress) { return buildTimeline(request, progress); },
                     [this, survey](Timeline timeline) {
                         m_stack->setHint(timeline.span ? ""
                                                        : "These logs give no dates. Add the nodes' syslog or "
                                                          "/proc/stat, or collect with dmesg -T.");
                         m_chart->setTimeline(survey, std::move(timeline));
                     });
}

} // namespace oddnode
