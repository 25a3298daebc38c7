#include "tests/support/model_fleet.h"

#include "tests/support/paths.h"

namespace oddnode::test {
namespace {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : m_engine(seed) {}
    int operator()(int low, int high) {
        return low + static_cast<int>(m_engine() % static_cast<unsigned>(high - low + 1));
    }

private:
    std::mt19937 m_engine;
};

QString gpus(Dice& roll) {
    QString text = "index, name, pci.bus_id, driver_version, persistence_mode, temperature.gpu, utilization.gpu [%], "
                   "ecc.errors.uncorrected.volatile.total\n";
    for (int gpu = 0; gpu < 2; ++gpu) {
        const bool isBusy = roll(0, 1) == 1;
        text += QString("%1, NVIDIA L40S, 00000000:%2:00.0, 570.86.15, Enabled, %3, %4 %, 0\n")
                    .arg(gpu)
                    .arg(gpu == 0 ? "17" : "CA")
                    .arg(isBusy ? roll(58, 74) : roll(27, 38))
                    .arg(isBusy ? roll(70, 100) : 0);
    }
    return text;
}

QString processes(Dice& roll) {
    const int base = roll(500, 900);
    QString text = QString("  PID  PPID USER     STAT COMMAND\n"
                           "    1     0 root     Ss   /sbin/init\n"
                           "  %1     1 munge    Sl   /usr/sbin/munged\n"
                           "  %2     1 root     Ss   /usr/sbin/slurmd -D --conf-server ctl1\n"
                           "  %3     1 root     Ss   /opt/watch/watchd\n"
                           "  %4   %3 root     S    /opt/watch/prober\n")
                       .arg(base)
                       .arg(base + 7)
                       .arg(base + 20)
                       .arg(base + 21);
    if (roll(0, 1) == 1) {
        text +=
            QString(" 9000     1 root     Sl   slurmstepd: [%1.batch]\n 9001  9000 ada      R    ./model%1 --fast\n")
                .arg(roll(100, 999));
    }
    return text;
}

QString messages(Dice& roll) {
    const std::array routine{"slurmd[%1]: launch task %1 request from 10.0.0.3", "systemd[1]: Started session %1.",
                             "healthd[%1]: sensors read in %1 us", "cron[%1]: rotated %1 records"};
    QString text;
    QTime time(8, 0);
    for (int line = roll(140, 180); line > 0; --line) {
        time = time.addSecs(roll(1, 9));
        text += "Jun  3 " + time.toString() + " @HOST@ " +
                QString(routine.at(static_cast<size_t>(roll(0, 3)))).arg(roll(100, 9999)) + '\n';
    }
    return text;
}

} // namespace

ModelNode& ModelNode::change(const QString& file, const QString& from, const QString& to) {
    if (!files[file].contains(from)) {
        qFatal("%s has no %s", qPrintable(file), qPrintable(from));
    }
    files[file].replace(from, to);
    return *this;
}

ModelNode& ModelNode::drop(const QString& file, const QString& partOfLines) {
    QStringList lines = files[file].split('\n');
    if (lines.removeIf([&](const QString& line) { return line.contains(partOfLines); }) == 0) {
        qFatal("%s has no %s", qPrintable(file), qPrintable(partOfLines));
    }
    files[file] = lines.join('\n');
    return *this;
}

ModelNode& ModelNode::log(const QString& message, int times) {
    files["messages"] += ("Jun  3 08:30:00 @HOST@ " + message + '\n').repeated(times);
    return *this;
}

std::vector<ModelNode> modelFleet(int nodes, std::uint32_t seed) {
    Dice roll(seed);
    std::vector<ModelNode> fleet(static_cast<size_t>(nodes));
    for (ModelNode& node : fleet) {
        node.files = {
            {"gpus.csv", gpus(roll)},
            {"ps", processes(roll)},
            {"messages", messages(roll)},
            {"rpms", "pmix-5.0.3-1.el9.x86_64\nucx-1.17.0-1.el9.x86_64\nucx-ib-1.17.0-1.el9.x86_64\ntzdata-2025a-1.el9."
                     "noarch\n"},
            {"env", "HOME=/root\nSHELL=/bin/bash\nLANG=en_GB.UTF-8\nPATH=/opt/mpi/bin:/usr/bin\nSCRATCH=/local/@HOST@\n"
                    "NCCL_DEBUG=WARN\n"},
            {"meminfo", QString("MemTotal: %1 kB\nMemFree: %2 kB\n")
                            .arg(527'000'000 + roll(0, 900))
                            .arg(roll(9, 500) * 1'000'000)},
            {"mounts", "proc /proc proc rw 0 0\n/dev/sda2 / xfs rw,noatime 0 0\nnas:/apps /apps nfs4 rw,hard 0 0\n"},
        };
    }
    return fleet;
}

void writeFleet(const QString& folder, const std::vector<ModelNode>& nodes, const QStringList& names) {
    for (qsizetype index = 0; index < std::ssize(nodes); ++index) {
        const QString name = names.value(index, QString("n%1").arg(index + 1, 2, 10, QChar('0')));
        for (const auto& [file, text] : nodes[static_cast<size_t>(index)].files.asKeyValueRange()) {
            writeFile(folder + '/' + name + '/' + file, QString(text).replace("@HOST@", name).toUtf8());
        }
    }
}

} // namespace oddnode::test
