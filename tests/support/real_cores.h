#pragma once

#include <QStringList>

namespace oddnode::test {

/// Runs a tool and returns its output. Ends the test when it fails.
QByteArray runTool(const QStringList& command, const QString& folder = {});

/// Builds a file of tests/fixtures/cores with debug information, by the compiler that its suffix asks for.
QString buildFixture(const QString& name, const QString& program, const QStringList& flags = {});

enum class CoreWriter : std::uint8_t { KernelOrGdb, Gdb };

/// Runs the command with only SITE=north for its environment, until it dies. Returns its core, `folder`/core, or
/// nothing where the kernel writes no cores and ptrace is forbidden.
QString coreOf(const QStringList& command, const QString& folder, CoreWriter writer = CoreWriter::KernelOrGdb);

/// Has gdb stop the command on entering a function, and returns a core of that moment, or nothing without ptrace.
QString snapshotOf(const QStringList& command, const QString& function, const QString& folder);

/// The line of a fixture that holds the text.
int lineWith(const QString& name, const QByteArray& text);

} // namespace oddnode::test
