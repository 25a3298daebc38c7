#include "widgets/logs/log_follower.h"

namespace oddnode {

LogFollower::LogFollower() {
    // Polling also works over NFS, where file notifications do not.
    m_timer.setInterval(500);
    connect(&m_timer, &QTimer::timeout, this, &LogFollower::poll);
}

void LogFollower::watch(const IncidentPtr& incident, std::vector<NodeId> nodes) {
    if (std::exchange(m_incident, incident) != incident) {
        m_reading.cancel();
        m_reread.clear();
    }
    m_nodes = std::move(nodes);
}

void LogFollower::setFollowing(bool following) {
    if (following) {
        m_timer.start();
        poll();
    } else {
        m_timer.stop();
    }
}

std::vector<NodeLog> LogFollower::logs(const std::vector<NodeId>& nodes) const {
    std::vector<NodeLog> logs = logsOf(*m_incident, nodes);
    for (NodeLog& own : logs) {
        if (const auto later = m_reread.find(own.document); later != m_reread.end()) {
            own.log = later->second;
        }
    }
    return logs;
}

void LogFollower::poll() {
    if (!m_incident || m_reading.progress() != nullptr) {
        return;
    }
    m_reading.start(
        [watched = logs(m_nodes)](Progress& progress) {
            std::map<DocumentPtr, LogPtr> reread;
            for (const NodeLog& own : watched) {
                if (LogPtr later = progress.cancelled() ? nullptr : own.log->reread(progress)) {
                    reread.emplace(own.document, std::move(later));
                }
            }
            return reread;
        },
        [this](std::map<DocumentPtr, LogPtr> reread) {
            if (!reread.empty()) {
                reread.merge(m_reread);
                m_reread = std::move(reread);
                emit changed();
            }
        });
}

} // namespace oddnode
