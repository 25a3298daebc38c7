#include "models/case/case_file.h"
#include "tests/support/model_fleet.h"
#include "tests/support/paths.h"

#include <QTest>

using namespace oddnode::test;

namespace {

struct Outcome {
    int status = 0;
    QByteArray output;
    QByteArray errors;

    [[nodiscard]] QJsonObject json() const { return QJsonDocument::fromJson(output).object(); }
};

Outcome run(const QStringList& arguments, const QByteArray& input = {}) {
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    process.setProcessEnvironment(environment);
    process.start(buildPath("bin/oddnode"), arguments);
    process.write(input);
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_healthy;
    QTemporaryDir m_faulty;

private slots:
    void initTestCase() {
        auto fleet = modelFleet(4, 1);
        writeFleet(m_healthy.path(), fleet);
        fleet[1].change("env", "NCCL_DEBUG=WARN", "NCCL_DEBUG=\a\x1b]0;x");
        fleet[1].change("rpms", "pmix-5.0.3", "pmix-3.2.1");
        writeFleet(m_faulty.path(), fleet);
    }

    void checkGivesTheStatusForCron() {
        QCOMPARE(run({"compare", m_healthy.path(), "--check"}).status, 0);
        QCOMPARE(run({"compare", m_faulty.path(), "--check"}).status, 1);
        QCOMPARE(run({"compare", m_faulty.path()}).status, 0);
    }

    void compareGivesTheReleasedKeys() {
        const QJsonObject result = run({"compare", m_faulty.path(), "--json"}).json();
        QCOMPARE(result["schema"], 1);
        QCOMPARE(result["problems"], QJsonArray());
        QCOMPARE(result["nodes"].toArray().size(), 4);
        QCOMPARE(result["nodes"][0]["name"], "n02");
        QCOMPARE(result["nodes"][0]["anomalous"], true);
        QVERIFY(result["nodes"][0]["score"].toDouble() > 10);
        const QJsonValue finding = result["findings"][0];
        QCOMPARE(finding["kind"], "difference");
        QCOMPARE(finding["nodes"], QJsonArray{"n02"});
        QCOMPARE(finding["value"], "3.2.1-1.el9");
        QCOMPARE(finding["usual"], "5.0.3-1.el9");
        QVERIFY(finding["advice"].isNull());
        QCOMPARE(finding["evidence"][0], QJsonObject({{"node", "n02"}, {"file", "n02/rpms"}, {"line", 1}}));
    }

    void evidenceCannotSteerTheTerminal() {
        const QByteArray output = run({"compare", m_faulty.path()}).output;
        QVERIFY(output.startsWith("n02 stands out from 3 peers: pmix is"));
        QVERIFY(!output.contains('\x1b') && !output.contains('\a'));
    }

    void aReportSaysThatEvidenceChanged() {
        const QTemporaryDir folder;
        auto fleet = modelFleet(4, 1);
        writeFleet(folder.filePath("fleet"), fleet);
        oddnode::Progress progress;
        QVERIFY(
            oddnode::saveCase(folder.filePath("a.oddnode"), {.inputs = {{folder.filePath("fleet")}}}, {}, progress));
        fleet[2].change("env", "NCCL_DEBUG=WARN", "NCCL_DEBUG=TRACE");
        writeFleet(folder.filePath("fleet"), fleet);

        QCOMPARE(run({"report", folder.filePath("a.oddnode"), "-o", folder.filePath("a.json")}).status, 0);
        QFile report(folder.filePath("a.json"));
        QVERIFY(report.open(QIODevice::ReadOnly));
        const QJsonArray problems = QJsonDocument::fromJson(report.readAll())["problems"].toArray();
        QCOMPARE(problems.size(), 1);
        QVERIFY(problems[0]["file"].toString().endsWith("n03/env"));
        QVERIFY(problems[0]["message"].toString().startsWith("changed since the case was saved"));
    }

    void inspectReadsStandardInput() {
        const QJsonObject result =
            run({"inspect", "-", "--json"}, "Hello,\n\nvm.swappiness = 7\nvm.panic_on_oom = 0\n").json();
        QCOMPARE(result["sections"][0]["format"], "text");
        QCOMPARE(result["facts"][0]["key"], "sysctl/vm.swappiness");
        QCOMPARE(result["facts"][0]["line"], 3);
    }

    void mistakesExitWithTwoAndSayWhy_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QByteArray>("message");
        QTest::newRow("no path") << QStringList{"compare"} << QByteArray("--help");
        QTest::newRow("wrong path") << QStringList{"compare", "/no/such/place"} << QByteArray("/no/such/place");
        QTest::newRow("wrong option") << QStringList{"compare", "--fast"} << QByteArray("fast");
        QTest::newRow("wrong node") << QStringList{"compare", m_faulty.path(), "--bad", "n77"} << QByteArray("n77");
        QTest::newRow("wrong set") << QStringList{"compare", m_faulty.path(), "--bad", "n[1-"} << QByteArray("n[1-");
        QTest::newRow("no display") << QStringList{m_faulty.path()} << QByteArray("no display");
    }

    void mistakesExitWithTwoAndSayWhy() {
        QFETCH(const QStringList, arguments);
        QFETCH(const QByteArray, message);
        const Outcome outcome = run(arguments);
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.output, "");
        QVERIFY2(outcome.errors.contains(message), outcome.errors.constData());
    }

    void everyCommandHasHelp() {
        QVERIFY(run({"--version"}).output.startsWith("oddnode "));
        for (const char* command : {"demo", "compare", "inspect", "templates", "search", "report", "collect"}) {
            QVERIFY(run({"--help"}).output.contains(command));
            const Outcome outcome = run({command, "--help"});
            QVERIFY(outcome.output.startsWith(QByteArray("Usage: oddnode ") + command));
            QCOMPARE(outcome.errors, "");
        }
    }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
