#pragma once

#include "app/collect/collect_plan.h"

#include <QProcess>

#include <functional>

namespace oddnode {

/// A running launch, whose output is handed over line by line. It has no terminal, so nothing can ask for a password.
class ToolRun {
public:
    struct Listener {
        std::function<void(const QByteArray& line)> output;
        std::function<void(const QByteArray& line)> error;
    };

    ToolRun(const Launch& launch, Listener listener);
    ~ToolRun();
    Q_DISABLE_COPY_MOVE(ToolRun)

    /// Asks the tool and its children to end. Destroying it kills what is left.
    void stop();
    [[nodiscard]] bool finished() const { return m_process.state() == QProcess::NotRunning; }
    /// Hands over the last lines. Output that stops in the middle of a line was cut off, and that line is dropped.
    void drain();

private:
    void readLines();
    void signalGroup(int signal) const;

    Listener m_listener;
    int m_stopSignal;
    QByteArray m_output;
    QByteArray m_error;
    QProcess m_process;
};

} // namespace oddnode
