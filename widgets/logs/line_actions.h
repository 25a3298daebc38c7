#pragma once

#include "widgets/logs/log_pane.h"

namespace oddnode {

/// A pane's context menu and keys. The pane owns it.
class LineActions : public QObject {
    Q_OBJECT

public:
    LineActions(LogPane& pane, Workspace& workspace);

    /// The step is 1 or -1.
    void goToError(int step);
    /// To a line of a kind that no good node has.
    void goToUnusual(int step);

signals:
    void patternChosen(std::uint32_t templateIndex);

private:
    void goToRecord(int step, const QString& kind, LogRows::EntryTest passes);
    void goToBookmark(int step);
    void copy();
    void toggleBookmark();
    void showSource();
    void choosePattern();
    [[nodiscard]] std::optional<Anchor> selectedLines() const;

    LogPane* m_pane;
    Workspace* m_workspace;
    BackgroundTask m_finding;
    BackgroundTask m_copying;
};

} // namespace oddnode
