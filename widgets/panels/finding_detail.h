#pragma once

#include "models/analysis/analysis.h"

#include <QTextBrowser>

namespace oddnode {

/// All that is known about one finding, with its evidence as links.
class FindingDetail : public QTextBrowser {
    Q_OBJECT

public:
    FindingDetail();

    /// The finding belongs to the analysis. Without one, the pane says how to fill it.
    void showFinding(AnalysisPtr analysis, const Finding* finding, QString note);

signals:
    void evidenceChosen(const oddnode::Evidence& evidence);
    void momentChosen(const oddnode::Evidence& evidence);

protected:
    void changeEvent(QEvent* event) override;

private:
    void render();
    [[nodiscard]] QString evidenceHtml() const;
    void follow(const QUrl& link);

    AnalysisPtr m_analysis;
    const Finding* m_finding = nullptr;
    QString m_id;
    QString m_note;
    std::size_t m_evidenceShown = 0;
};

} // namespace oddnode
