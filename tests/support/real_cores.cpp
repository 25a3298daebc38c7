#include "tests/support/real_cores.h"

#include "tests/support/paths.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>

#include <sys/resource.h>

namespace oddnode::test {
namespace {

constexpr int patience = 120'000;

QString fixturePath(const QString& name) {
    return sourcePath("tests/fixtures/cores/" + name);
}

QString runForCore(const QStringList& command, const QString& folder) {
    QDir().mkpath(folder);
    QProcess process;
    process.setWorkingDirectory(folder);
    process.setEnvironment({"SITE=north"});
    process.setChildProcessModifier([] {
        rlimit limit{};
        getrlimit(RLIMIT_CORE, &limit);
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_CORE, &limit);
        const rlimit stack{8 << 20, 8 << 20};
        setrlimit(RLIMIT_STACK, &stack);
    });
    process.start(command.front(), command.mid(1));
    process.waitForFinished(patience);
    QDir written(folder);
    for (const QString& name : written.entryList({"core.*"}, QDir::Files)) {
        written.rename(name, "core");
    }
    return written.exists("core") ? written.filePath("core") : QString();
}

QString runInGdb(const QStringList& steps, const QStringList& command, const QString& folder) {
    QStringList words{QStandardPaths::findExecutable("gdb"), "-nx", "-batch"};
    for (const QString& step : QStringList{"set startup-with-shell off"} + steps + QStringList{"run", "gcore core"}) {
        words << "-ex" << step;
    }
    return runForCore(words + QStringList{"--args"} + command, folder);
}

} // namespace

QByteArray runTool(const QStringList& command, const QString& folder) {
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(command.front(), command.mid(1));
    if (!process.waitForFinished(patience) || process.exitCode() != 0) {
        qFatal("%s failed: %s", qPrintable(command.join(' ')), process.readAllStandardError().constData());
    }
    return process.readAllStandardOutput();
}

QString buildFixture(const QString& name, const QString& program, const QStringList& flags) {
    static const QMap<QString, QString> compilers{{"c", "gcc"}, {"cpp", "g++"}, {"f90", "gfortran"}};
    const QString folder = QFileInfo(program).path();
    QDir().mkpath(folder);
    runTool(QStringList{compilers.value(QFileInfo(name).suffix()), "-g", "-w", "-pthread", fixturePath(name), "-o",
                        program} +
                flags,
            folder);
    return program;
}

QString coreOf(const QStringList& command, const QString& folder, CoreWriter writer) {
    const bool kernelWritesHere = readFile("/proc/sys/kernel/core_pattern").startsWith("core");
    const QString core =
        writer == CoreWriter::KernelOrGdb && kernelWritesHere ? runForCore(command, folder) : QString();
    const QStringList steps = command.contains("handled") ? QStringList{"handle SIGSEGV nostop pass"} : QStringList();
    return core.isEmpty() ? runInGdb(steps, command, folder) : core;
}

QString snapshotOf(const QStringList& command, const QString& function, const QString& folder) {
    return runInGdb({"break " + function}, command, folder);
}

int lineWith(const QString& name, const QByteArray& text) {
    const QByteArray source = readFile(fixturePath(name));
    return static_cast<int>(source.left(source.indexOf(text)).count('\n')) + 1;
}

} // namespace oddnode::test
