#include "tests/support/daemon.h"

#include <arpa/inet.h>
#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace oddnode::test {

Daemon::~Daemon() {
    m_process.terminate();
    m_process.waitForFinished();
}

void Daemon::start(const QString& program, const QStringList& arguments) {
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.start(program, arguments);
    if (!m_process.waitForStarted()) {
        qFatal("cannot start %s", qPrintable(program));
    }
}

void Daemon::waitToSay(const QByteArray& text) {
    for (QByteArray said; !(said += m_process.readAll()).contains(text);) {
        if (!m_process.waitForReadyRead()) {
            qFatal("%s did not come up: %s", qPrintable(m_process.program()), said.constData());
        }
    }
}

ReservedPort::ReservedPort() : m_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (m_socket < 0 || bind(m_socket, generic, size) != 0 || getsockname(m_socket, generic, &size) != 0) {
        qFatal("no loopback port is free");
    }
    m_number = ntohs(address.sin_port);
}

ReservedPort::~ReservedPort() {
    close(m_socket);
}

} // namespace oddnode::test
