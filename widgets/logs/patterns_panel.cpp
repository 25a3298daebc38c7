#include "widgets/logs/patterns_panel.h"

#include "widgets/common/item_view.h"

namespace oddnode {

PatternsPanel::PatternsPanel() : PatternsPanel(new QTableView) {}

PatternsPanel::PatternsPanel(QTableView* table) : HintStack(table), m_table(table), m_model(new PatternModel(this)) {
    setUpItemView(m_table, "logPatterns", "Message patterns by node");
    m_table->setModel(m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    const auto showFirst = [this] {
        if (const QModelIndex index = m_table->currentIndex(); index.isValid()) {
            emit lineChosen(m_model->evidenceAt(index));
        }
    };
    connect(m_table, &QTableView::activated, this, showFirst);
    addContextAction(m_table, "Go to the &First Line", showFirst);
    addContextAction(m_table, "Only This &Pattern",
                     [this] {
                         if (const QModelIndex index = m_table->currentIndex(); index.isValid()) {
                             emit patternChosen(m_model->rowAt(index).templateIndex, m_model->evidenceAt(index));
                         }
                     },
                     {"P"});
}

void PatternsPanel::compare(const LogSurveyPtr& survey, const std::vector<NodeId>& columns, const LogFilter& filter) {
    if (!survey || survey != m_model->table().survey) {
        m_comparing.cancel();
        m_model->setTable({});
    }
    if (survey) {
        m_comparing.start([=](const Progress& progress) { return comparePatterns(survey, columns, filter, progress); },
                          [this](PatternTable table) {
                              setHint(table.rows.empty() ? "No pattern passes the filter. Loosen it to see more." : "");
                              m_model->setTable(std::move(table));
                              fitColumns();
                          });
    }
}

void PatternsPanel::resizeEvent(QResizeEvent* event) {
    HintStack::resizeEvent(event);
    fitColumns();
}

/// The pattern gets what is left once two nodes fit.
void PatternsPanel::fitColumns() {
    const auto widthOf = [this](const char* text) { return fontMetrics().horizontalAdvance(text) + 12; };
    const int contrast = widthOf("Far more often");
    const int count = widthOf("10,000");
    const int node = widthOf("1,000 from 00:00:00");
    m_table->horizontalHeader()->setDefaultSectionSize(node);
    m_table->setColumnWidth(PatternModel::Contrast, contrast);
    m_table->setColumnWidth(PatternModel::NodeCount, count);
    m_table->setColumnWidth(PatternModel::Pattern, std::max(280, width() - contrast - count - (2 * node) - 20));
}

} // namespace oddnode
