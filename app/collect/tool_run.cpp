#include "app/collect/tool_run.h"

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace oddnode {
namespace {

constexpr qsizetype longestLine = 16 * 1024;

/// Keeps only the start of an overlong line: its rest must never pass for a line with another node's label.
void splitLines(const QByteArray& arrived, QByteArray& unfinished, const std::function<void(const QByteArray&)>& take) {
    for (qsizetype start = 0; start < arrived.size();) {
        const qsizetype end = arrived.indexOf('\n', start);
        const qsizetype length = (end < 0 ? arrived.size() : end) - start;
        unfinished.append(arrived.constData() + start, std::min(length, longestLine - unfinished.size()));
        if (end < 0) {
            return;
        }
        take(std::exchange(unfinished, {}));
        start = end + 1;
    }
}

} // namespace

// pdsh ends its connections only on an interrupt, and srun only on SIGTERM.
ToolRun::ToolRun(const Launch& launch, Listener listener)
    : m_listener(std::move(listener)), m_stopSignal(launch.program == "pdsh" ? SIGINT : SIGTERM) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("SSH_ASKPASS_REQUIRE", "never");
    for (const auto& [name, value] : launch.environment.asKeyValueRange()) {
        environment.insert(name, value);
    }
    m_process.setProcessEnvironment(environment);
    m_process.setChildProcessModifier([stopSignal = m_stopSignal] {
        setsid();
        std::signal(SIGINT, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, stopSignal);
    });
    QObject::connect(&m_process, &QProcess::readyReadStandardOutput, [this] { readLines(); });
    QObject::connect(&m_process, &QProcess::readyReadStandardError, [this] { readLines(); });
    m_process.start(launch.program, launch.arguments);
    m_process.write(launch.input);
    m_process.closeWriteChannel();
}

ToolRun::~ToolRun() {
    m_process.disconnect();
    signalGroup(SIGKILL);
    m_process.waitForFinished();
}

void ToolRun::stop() {
    signalGroup(m_stopSignal);
}

void ToolRun::signalGroup(int signal) const {
    const auto pid = static_cast<pid_t>(m_process.processId());
    // Before its setsid() there is no group yet.
    if (pid > 0 && kill(-pid, signal) != 0) {
        kill(pid, signal);
    }
}

void ToolRun::readLines() {
    splitLines(m_process.readAllStandardOutput(), m_output, m_listener.output);
    splitLines(m_process.readAllStandardError(), m_error, m_listener.error);
}

void ToolRun::drain() {
    if (m_process.error() == QProcess::FailedToStart) {
        m_listener.error(("cannot start " + m_process.program() + ": " + m_process.errorString()).toUtf8());
        return;
    }
    readLines();
    if (!m_error.isEmpty()) {
        m_listener.error(std::exchange(m_error, {}));
    }
}

} // namespace oddnode
