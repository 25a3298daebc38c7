#pragma once

#include "tests/support/daemon.h"
#include "tests/support/stand_ins.h"

namespace oddnode::test {

/// A real sshd on 127.0.0.1, and an `ssh` in PATH that is the real one with this cluster's keys and settings. Every
/// host name leads there. These names misbehave until heal(), and all others work:
///
///     refuses    nothing listens on its port
///     stranger   its host key is not known
///     hangs      it logs in and says nothing
///     dies       the connection ends in the middle of the reply
///     floods     it never stops sending
class LoopbackCluster {
public:
    static bool isInstalled();

    LoopbackCluster();

    void heal() const { configureClient(false); }
    void restoreFaults() const { configureClient(true); }

private:
    void configureClient(bool withFaults) const;

    StandIns m_files;
    ReservedPort m_closedPort;
    int m_port = ReservedPort().number();
    Daemon m_sshd;
};

} // namespace oddnode::test
