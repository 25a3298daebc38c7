#include "widgets/panels/problems_panel.h"

#include "models/items/tone.h"
#include "widgets/common/hint_stack.h"
#include "widgets/common/item_view.h"
#include "widgets/common/text.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>

namespace oddnode {

class ProblemsPanel::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setProblems(std::vector<Problem> problems) {
        if (problems != m_problems) {
            beginResetModel();
            m_problems = std::move(problems);
            endResetModel();
        }
    }
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_problems.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 2; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
            return {};
        }
        const Problem& problem = m_problems.at(static_cast<std::size_t>(index.row()));
        const QString& text = index.column() == 0 ? problem.file : problem.message;
        return role == Qt::DisplayRole ? text : plainToolTip(text);
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
            return {};
        }
        return section == 0 ? "File" : "Cause";
    }

private:
    std::vector<Problem> m_problems;
};

ProblemsPanel::ProblemsPanel()
    : m_model(new Model(this)), m_table(new QTableView), m_cause(plainLabel()), m_locate(new QPushButton("Locate…")) {
    m_table->setModel(m_model);
    setUpItemView(m_table, "problems", "Files that could not be read");
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->horizontalHeader()->resizeSection(0, 220);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->setMinimumHeight(3 * m_table->verticalHeader()->defaultSectionSize());
    m_locate->setObjectName("locate");
    m_locate->setToolTip("Say where the evidence that moved is now");

    auto* content = new QWidget;
    auto* rows = new QVBoxLayout(content);
    rows->setContentsMargins({});
    rows->setSpacing(4);
    rows->addWidget(m_table, 1);
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_cause, 1);
    footer->addWidget(m_locate);
    rows->addLayout(footer);
    m_stack = new HintStack(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 2);
    layout->addWidget(m_stack);
    setFocusProxy(m_table);

    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, &ProblemsPanel::showCurrent);
    connect(m_locate, &QPushButton::clicked, this, [this] {
        const QString file = m_table->currentIndex().siblingAtColumn(0).data().toString();
        emit locateRequested(m_missing.contains(file) ? file : m_missing.value(0));
    });
    setProblems({}, {});
}

void ProblemsPanel::setProblems(std::vector<Problem> problems, const QStringList& missing) {
    m_missing = missing;
    m_model->setProblems(std::move(problems));
    m_locate->setVisible(!missing.isEmpty());
    m_stack->setHint(count() == 0 ? "Every file was read. Any that cannot be is listed here with the cause." : "");
    if (!m_table->currentIndex().isValid()) {
        m_table->setCurrentIndex(m_model->index(0, 0));
    }
    showCurrent();
}

int ProblemsPanel::count() const {
    return m_model->rowCount({});
}

void ProblemsPanel::showCurrent() {
    const auto cell = [&](int column) { return m_table->currentIndex().siblingAtColumn(column).data().toString(); };
    m_cause->setText(cell(0).right(200) + ": " + cell(1).left(500));
}

} // namespace oddnode
