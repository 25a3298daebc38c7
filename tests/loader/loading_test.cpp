#include "parsers/io/folder_walk.h"
#include "parsers/loader/loader.h"
#include "parsers/loader/sosreport_scope.h"
#include "tests/support/archives.h"
#include "tests/support/paths.h"

#include <QStringEncoder>
#include <QTest>

#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace oddnode;
using namespace oddnode::test;

namespace {

QByteArray swappiness(int value) {
    return "vm.swappiness = " + QByteArray::number(value) + "\nvm.panic_on_oom = 0\n";
}

IncidentPtr load(const Case& wanted) {
    Progress progress;
    return loadIncident(wanted, {}, progress);
}

/// "a1=10@3 a2=60@1": each node's swappiness, and its line in the original file.
QString summary(const Incident& incident) {
    QStringList parts;
    for (const Node& node : incident.nodes) {
        QString part = node.name;
        for (const DocumentPtr& document : node.documents) {
            for (const Fact& fact : document->facts) {
                if (fact.key == "sysctl/vm.swappiness") {
                    part +=
                        QString("=%1@%2").arg(fact.value.text()).arg(document->source->originalLine(fact.line).value);
                }
            }
        }
        parts.append(part);
    }
    return parts.join(' ');
}

QString problems(const Incident& incident) {
    QStringList lines;
    for (const Problem& problem : incident.problems) {
        lines.append(problem.file + ": " + problem.message);
    }
    return lines.join('\n');
}

QList<Member> sosreport(const QString& root, const QByteArray& host, int value) {
    return {{root + "/sos_commands/host/hostname", host + '\n'},
            {root + "/sos_commands/kernel/sysctl_-a", swappiness(value)},
            {root + "/proc/vmstat", "nr_free_pages 12\n"}};
}

} // namespace

class LoadingTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString at(const QString& relative) const { return m_scratch->filePath(relative); }

    [[nodiscard]] IncidentPtr open(const QStringList& paths) const {
        Case wanted;
        for (const QString& path : paths) {
            wanted.inputs.push_back({at(path)});
        }
        return load(wanted);
    }

    void writeGoodNodes() const {
        writeFile(at("f/a1/s.txt"), swappiness(1));
        writeFile(at("f/a2/s.txt"), swappiness(2));
    }

    /// The good nodes still load, and the problem names the file and the cause.
    void verifyRefusal(const QString& file, const QString& cause) const {
        writeGoodNodes();
        const IncidentPtr incident = open({"f"});
        QVERIFY2(summary(*incident).startsWith("a1=1@1 a2=2@1"), qPrintable(summary(*incident)));
        QVERIFY2(problems(*incident).contains(file) && problems(*incident).contains(cause),
                 qPrintable(problems(*incident)));
    }

    std::unique_ptr<QTemporaryDir> m_scratch;

private slots:
    void init() { m_scratch = std::make_unique<QTemporaryDir>(); }

    void findsNodesInPaths_data() {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QStringList>("opened");
        QTest::addColumn<QString>("expected");
        const QString plain = "gpu07=1@1 gpu08=2@1";
        QTest::newRow("a folder a node") << QStringList{"f/gpu07/s.txt", "f/gpu08/s.txt"} << QStringList{"f"} << plain;
        QTest::newRow("wrapped") << QStringList{"f/x/gpu07/s", "f/x/gpu08/s"} << QStringList{"f"} << plain;
        QTest::newRow("host last") << QStringList{"f/s.gpu07.txt", "f/s.gpu08.txt"} << QStringList{"f"} << plain;
        QTest::newRow("host first") << QStringList{"f/gpu07-s.txt", "f/gpu08-s.txt"} << QStringList{"f"} << plain;
        QTest::newRow("a folder a command") << QStringList{"f/s/gpu07", "f/s/gpu08"} << QStringList{"f"} << plain;
        QTest::newRow("two folders") << QStringList{"gpu07/s", "gpu08/s"} << QStringList{"gpu07", "gpu08"} << plain;
        QTest::newRow("two files") << QStringList{"gpu07/s", "gpu08/s"} << QStringList{"gpu07/s", "gpu08/s"} << plain;
        QTest::newRow("one node's parts")
            << QStringList{"gpu07/log/s", "gpu07/proc/s"} << QStringList{"gpu07"} << "gpu07=1@1=2@1";
        QTest::newRow("before and after")
            << QStringList{"old/gpu07/s", "new/gpu07/s"} << QStringList{"old", "new"} << "gpu07@new=2@1 gpu07@old=1@1";
    }

    void findsNodesInPaths() {
        QFETCH(const QStringList, files);
        QFETCH(const QStringList, opened);
        for (int index = 0; index < files.size(); ++index) {
            writeFile(at(files[index]), swappiness(index + 1));
        }
        QTEST(summary(*open(opened)), "expected");
    }

    void splitsOneFileByHost_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const QByteArray prefixed =
            "n1: vm.swappiness = 1\nn2: vm.swappiness = 2\nn1: vm.panic_on_oom = 0\nn2: vm.panic_on_oom = 0\n";
        QTest::newRow("pdsh") << prefixed << "n1=1@1 n2=2@2";
        QTest::newRow("CRLF") << QByteArray(prefixed).replace("\n", "\r\n") << "n1=1@1 n2=2@2";
        QTest::newRow("a host says nothing")
            << QByteArray("$ clush -w n[1-3] sysctl -a\n" + prefixed) << "n1=1@2 n2=2@3 n3";
        const QByteArray rule = "---------------\n";
        QTest::newRow("clush -b") << QByteArray(rule + "n[1,3] (2)\n" + rule + swappiness(1) + rule + "n2\n" + rule +
                                                swappiness(2))
                                  << "n1=1@4 n2=2@9 n3=1@4";
        QTest::newRow("central syslog") << QByteArray(
                                               "May  2 10:00:00 n1 cron[4]: up\nMay  2 10:00:01 n2 cron[9]: up\n")
                                        << "n1 n2";
        QTest::newRow("no hosts") << QByteArray(
                                         "MemTotal: 12 kB\nMemFree: 4 kB\nDirectMap4k: 1 kB\nDirectMap2M: 1 kB\n")
                                  << "all.txt";
    }

    void splitsOneFileByHost() {
        QFETCH(const QByteArray, text);
        writeFile(at("all.txt"), text);
        QTEST(summary(*open({"all.txt"})), "expected");
        QTEST(summary(*load({.inputs = {{"all.txt", QString::fromUtf8(text)}}})), "expected");
    }

    void opensArchives_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"f.tar", "f.tar.gz", "f.tar.xz", "f.tar.bz2", "f.tar.zst", "f.zip"}) {
            QTest::newRow(name) << name;
        }
    }

    void opensArchives() {
        QFETCH(const QString, name);
        writeArchive(at(name), {{"f/a1/s.txt", swappiness(1)}, {"f/a2/s.txt.gz", gzipped(swappiness(2))}});
        const IncidentPtr incident = open({name});
        QCOMPARE(summary(*incident), "a1=1@1 a2=2@1");
        QCOMPARE(incident->nodes[1].documents[0]->role, "s.txt");
        QCOMPARE(problems(*incident), "");
    }

    void anUnpackedProgramKeepsItsName() {
        writeArchive(at("f.tar"),
                     {{"a1/bin/solver", "\177ELF and the rest"}, {"a1/s", swappiness(1)}, {"a2/s", swappiness(2)}});
        const IncidentPtr incident = open({"f.tar"});
        QVERIFY(incident->nodes[0].documents[0]->source->localPath().endsWith("/solver"));
    }

    void namesSosreportsByHost() {
        writeArchive(at("one.tar.xz"), sosreport("sosreport-x-1", "alpha", 1));
        writeArchive(at("two.tar.xz"), sosreport("sosreport-x-2", "beta", 2));
        QCOMPARE(summary(*open({"one.tar.xz", "two.tar.xz"})), "alpha=1@1 beta=2@1");
        writeArchive(at("bundle.tar"), {{"sos-collector/sosreport-1.tar.xz", readFile(at("one.tar.xz"))},
                                        {"sos-collector/sosreport-2.tar.xz", readFile(at("two.tar.xz"))}});
        QCOMPARE(summary(*open({"bundle.tar"})), "alpha=1@1 beta=2@1");
    }

    void sosreportScopeFitsItsExamples() {
        int examples = 0;
        for (const QString& line : QString::fromUtf8(readFile(":/knowledge/sosreport-scope.txt")).split('\n')) {
            if (const QStringList words = line.split(' ', Qt::SkipEmptyParts); words.size() == 3 && words[0] != "#") {
                QVERIFY2(isWorthParsing(words[2]) == (words[0] == "read"), qPrintable(line));
                ++examples;
            }
        }
        QVERIFY(examples > 10);
    }

    void linksNeverReachOutside() {
        writeFile(at("private.txt"), swappiness(99));
        writeArchive(at("f.tar"),
                     {{"a1/s", swappiness(1)}, {"a1/link", {}, at("private.txt")}, {"../a2/s", swappiness(2)}});
        QCOMPARE(summary(*open({"f.tar"})), "a1=1@1 a2=2@1");
        QVERIFY(!QFileInfo::exists(at("a2")));

        for (const Member& member : sosreport(at("report"), "alpha", 1)) {
            writeFile(member.path, member.content);
        }
        QVERIFY(QFile::link(at("private.txt"), at("report/copied-link")));
        QVERIFY(QFile::link("/no/such/file", at("report/dangling")));
        const IncidentPtr incident = open({"report"});
        QCOMPARE(summary(*incident), "alpha=1@1");
        QCOMPARE(problems(*incident), "");
    }

    void readsOtherFormatsAmidALog() {
        const QByteArray log = QByteArray("May  2 10:00:00 n1 cron[4]: up\n").repeated(30);
        writeFile(at("n1/all.txt"), log + swappiness(7) + "vm.stat_interval = 1\n" + log);
        const IncidentPtr incident = open({"n1"});
        QCOMPARE(summary(*incident), "n1=7@31");
        QVERIFY(incident->nodes[0].documents[0]->log != nullptr);
    }

    void readsTextAsWindowsSavesIt() {
        const QString text = QString::fromUtf8(swappiness(7)).replace("\n", "\r\n");
        for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            writeFile(at("n1/s.txt"), QStringEncoder(encoding, QStringEncoder::Flag::WriteBom).encode(text));
            QCOMPARE(summary(*open({"n1"})), "n1=7@1");
        }
        writeFile(at("n1/s.txt"), QByteArray("\n" + swappiness(7)).replace('\n', '\r'));
        QCOMPARE(summary(*open({"n1"})), "n1=7@2");
    }

    void followsTheAdminsEdits() {
        writeFile(at("mail.txt"), "On the first:\n" + swappiness(1) + "\nAnd on the second:\n" + swappiness(2));
        Case wanted{.inputs = {{at("mail.txt")}}};
        wanted.edits.moves = {{"mail.txt", LineRange{{6}, {7}}, "second"}};
        wanted.edits.renames = {{"mail.txt", "first"}};
        QCOMPARE(summary(*load(wanted)), "first=1@2 second=2@6");
        wanted.edits.renames["second"] = "first";
        QCOMPARE(summary(*load(wanted)), "first=1@2=2@6");
        wanted.edits.formats = {{"mail.txt", "text"}};
        QCOMPARE(summary(*load(wanted)), "first");
    }

    void refusesABomb() {
        writeArchive(at("f/a2/bomb.tar.zst"), {{"zeros", QByteArray(qsizetype{260} << 20U, 'x')}});
        verifyRefusal("bomb.tar.zst", "300 times");
    }

    void refusesDeepNesting() {
        writeFile(at("f/a2/deep.tar"), "text");
        for (int level = 0; level < 5; ++level) {
            writeArchive(at("f/a2/deep.tar"), {{"inner.tar", readFile(at("f/a2/deep.tar"))}});
        }
        verifyRefusal("deep.tar", "levels deep");
    }

    void reportsACutArchive() {
        QByteArray numbers;
        for (int number = 0; number < 50'000; ++number) {
            numbers += QByteArray::number(number * 7919 % 100'003) + '\n';
        }
        writeFile(at("f/a2/cut.gz"), gzipped(numbers).chopped(2000));
        verifyRefusal("cut.gz", "cut off");
    }

    void reportsALinkLoop() {
        writeGoodNodes();
        QVERIFY(QFile::link(at("f"), at("f/a1/loop")));
        verifyRefusal("a1/loop", "loops");
    }

    void reportsAPipeAndADevice() {
        writeGoodNodes();
        QCOMPARE(mkfifo(qPrintable(at("f/a1/pipe")), 0600), 0);
        QVERIFY(QFile::link("/dev/zero", at("f/a2/zero")));
        verifyRefusal("a1/pipe", "not a file");
        verifyRefusal("a2/zero", "not a file");
    }

    void reportsAnUnreadableFile() {
        writeFile(at("f/a1/secret"), "text");
        writeGoodNodes();
        QFile::setPermissions(at("f/a1/secret"), {});
        QFile::setPermissions(m_scratch->path(), QFile::permissions(at("f")));
        constexpr uid_t nobody = 65534;
        const uid_t user = geteuid();
        QCOMPARE(seteuid(user == 0 ? nobody : user), 0);
        const IncidentPtr incident = open({"f"});
        QCOMPARE(seteuid(user), 0);
        QCOMPARE(summary(*incident), "a1=1@1 a2=2@1");
        QVERIFY(problems(*incident).startsWith("a1/secret: cannot be read: Permission denied"));
    }

    void reportsBinaryData() {
        writeFile(at("f/a1/blob"), QByteArray("\1\2\3\4").repeated(100));
        verifyRefusal("a1/blob", "binary data");
    }

    void refusesAFolderOfTooManyFiles() {
        writeFile(at("f/a2/many/0"), "x");
        writeFile(at("f/a2/many/1"), "x");
        for (qsizetype index = 2; index <= mostFilesInFolder; ++index) {
            QCOMPARE(link(qPrintable(at(QString("f/a2/many/%1").arg(index % 2))),
                          qPrintable(at(QString("f/a2/many/%1").arg(index)))),
                     0);
        }
        verifyRefusal("a2/many", "more than 50000");
    }

    void leavesOnlyTheFolderThatOverfillsAnInput() {
        const QStringList wanted{"a1/var/log/old/messages", "a2/ps.txt", "a2/var/log/messages"};
        for (const QString& file : wanted) {
            writeFile(at("f/" + file), "x");
        }
        for (int index = 0; index < 200; ++index) {
            writeFile(at(QString("f/a2/spool/%1/%2").arg(index % 10).arg(index)), "x");
        }
        std::vector<Problem> found;
        QCOMPARE(walkFolder(at("f"), Progress(), found, 100), wanted);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found.front().file, "a2/spool");
        QVERIFY(found.front().message.contains("past 100 files"));

        found.clear();
        QCOMPARE(walkFolder(at("f/a2/spool"), Progress(), found, 100), QStringList());
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found.front().file, "");
    }

    void saysWhatIsMissingOrEmpty() {
        QDir().mkpath(at("empty"));
        QVERIFY(problems(*open({"nowhere"})).contains("nowhere: cannot be read"));
        QVERIFY(problems(*open({"empty"})).contains("empty: holds no files"));
    }

    void cancelsMidway() {
        const QByteArray log = QByteArray("May  2 10:00:00 n1 cron[4]: job 12 done\n").repeated(5000);
        for (int node = 0; node < 100; ++node) {
            writeFile(at(QString("f/n%1/messages").arg(node)), log);
        }
        Progress progress;
        const std::jthread canceller([&](const std::stop_token& stop) {
            while (progress.done() == 0 && !stop.stop_requested()) {
                std::this_thread::yield();
            }
            progress.cancel();
        });
        QVERIFY(loadIncident({.inputs = {{at("f")}}}, {}, progress) == nullptr);
    }
};

QTEST_GUILESS_MAIN(LoadingTest)
#include "loading_test.moc"
