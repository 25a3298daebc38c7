#pragma once

#include "models/analysis/analysis.h"

#include <QAbstractTableModel>

namespace oddnode {

/// The shown nodes, most anomalous first.
class NodesModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { NameColumn, CohortColumn, ScoreColumn, ColumnCount };
    enum Role : std::uint16_t {
        AnomalousRole = Qt::UserRole,
        /// Short words to show after the name: "bad", "good", "ref", "note".
        TagsRole,
        /// The score as a share of the longest bar.
        ShareRole,
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// `shown` is in the order of the ranking.
    void setNodes(AnalysisPtr analysis, const std::vector<NodeId>& shown);
    void setCase(const Case& current);

    [[nodiscard]] NodeId node(int row) const { return rank(row).node; }
    [[nodiscard]] const QString& name(int row) const { return m_analysis->incident->node(node(row)).name; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] const NodeRank& rank(int row) const { return *m_rows.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] QString text(int row, int column) const;
    [[nodiscard]] QStringList tags(int row) const;
    [[nodiscard]] QString description(int row) const;

    AnalysisPtr m_analysis;
    std::vector<const NodeRank*> m_rows;
    Marks m_marks;
    std::map<QString, QString> m_notes;
};

/// A score as every view prints it.
QString scoreText(double score);

} // namespace oddnode
