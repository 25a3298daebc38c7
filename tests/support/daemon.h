#pragma once

#include <QProcess>

namespace oddnode::test {

/// A program that runs in the background until this is destroyed, or the test dies.
class Daemon {
public:
    Daemon() = default;
    ~Daemon();
    Q_DISABLE_COPY_MOVE(Daemon)

    /// These end the test when the program does not start, or ends first.
    void start(const QString& program, const QStringList& arguments);
    void waitToSay(const QByteArray& text);

private:
    QProcess m_process;
};

/// A loopback port that refuses connections while this lives, and is free afterwards.
class ReservedPort {
public:
    ReservedPort();
    ~ReservedPort();
    Q_DISABLE_COPY_MOVE(ReservedPort)

    [[nodiscard]] int number() const { return m_number; }

private:
    int m_socket;
    int m_number = 0;
};

} // namespace oddnode::test
