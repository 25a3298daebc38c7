#include "app/collect/collection.h"
#include "app/collect/node_list.h"
#include "app/collect/node_reply.h"
#include "parsers/loader/loader.h"
#include "tests/support/daemon.h"
#include "tests/support/paths.h"
#include "tests/support/stand_ins.h"

#include <QProcess>
#include <QTest>

using namespace oddnode;
using namespace std::chrono_literals;
using test::readFile;

/// The script on one node, the reading of its reply, and the finding of nodes.
class CollectNodeTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::StandIns> m_tools;

    [[nodiscard]] QString out() const { return m_tools->path("out"); }
    [[nodiscard]] QByteArray collected(const QString& file) const {
        return readFile(out() + '/' + QSysInfo::machineHostName().section('.', 0, 0) + '/' + file);
    }

    /// As a site would, with what --print-script gives.
    int runScript(const CollectOptions& options) {
        test::writeFile(m_tools->path("collect.sh"), nodeScript(options));
        return QProcess::execute("sh", {m_tools->path("collect.sh"), "--out", out()});
    }

private slots:
    void init() {
        m_tools.reset();
        m_tools = std::make_unique<test::StandIns>();
    }

    void eachItemGetsItsOwnStatus() {
        m_tools->add("nvidia-smi", "[ $# = 0 ] && exec sleep 600; echo 'GPU is lost'; exit 15");
        m_tools->add("dmidecode", "echo '/dev/mem: Permission denied' >&2; exit 1");
        m_tools->add("mount", "echo 'a:/x on /stuck here type nfs4 (rw)'; echo 'b:/y on /fine type lustre (rw)'");
        m_tools->add("df", R"([ "$2" != '/stuck here' ] || exec sleep 600; echo "sizes of $2")");
        QCOMPARE(runScript({.processes = {"no-such-daemon"}, .files = {"/no/such.conf"}, .itemTimeout = 3s}), 0);

        const QByteArray manifest = collected(manifestName);
        for (const char* row : {"\nnvidia-smi.txt\tgpu\ttimed-out\t", "\nnvidia-smi-q.txt\tgpu\tfailed\tGPU is lost\n",
                                "\ndmidecode.txt\tdmi\tdenied\t", "\ndf/stuck here.txt\tdisk\ttimed-out\t",
                                "\nprocess/no-such-daemon\tprocess\tabsent\t", "\nfiles/no/such.conf\tconfig\tabsent\t",
                                "\nrocm-smi.txt\tgpu\tabsent\trocm-smi is not installed\n", "\nnode\t\tcollected\t"}) {
            QVERIFY2(manifest.contains(row), row + manifest);
        }
        QCOMPARE(collected("df/fine.txt"), "sizes of /fine\n");
        QCOMPARE(collected("nvidia-smi-q.txt"), "GPU is lost\n");
        QVERIFY2(runScript({}) != 0, "an earlier collection is never overwritten");
        QCOMPARE(collected(manifestName), manifest);
    }

    void secretsAreMaskedOnTheNode() {
        const QString daemon = m_tools->path("a-daemon-with-a-long-name");
        QVERIFY(QFile::link("/usr/bin/sleep", daemon));
        QProcess process;
        process.setEnvironment({"HF_TOKEN=s3cret", "db_password=two\ns3cret lines", "AWS_SECRET_ACCESS_KEY=s3cret",
                                "https_proxy=http://me:s3cret@proxy:3128", "OPTS=-Xmx1g -Dapi.key=s3cret",
                                R"(CONF={"password": "s3cret"})", "UCX_IB_PKEY=0x7fff",
                                "TOKENIZERS_PARALLELISM=false"});
        process.start(daemon, {"600"});
        QVERIFY(process.waitForStarted());
        const int status = runScript({.processes = {"a-daemon-with-a-long-name"}});
        process.kill();
        process.waitForFinished();
        QCOMPARE(status, 0);

        const QByteArray environment = collected("process/a-daemon-with-a-long-name/environ");
        QVERIFY2(!environment.contains("s3cret"), environment);
        for (const char* kept : {"HF_TOKEN=<masked>\n", "@proxy:3128\n", "=-Xmx1g", "PKEY=0x7fff\n", "ISM=false\n"}) {
            QVERIFY2(environment.contains(kept), kept);
        }
        QVERIFY(collected("process/a-daemon-with-a-long-name/maps").contains("libc.so"));
    }

    void aCoreIsListedReducedAndFetchedWithItsFiles() {
        const QDateTime start = QDateTime::currentDateTime().addSecs(-2);
        const QString core = m_tools->path("core.sleep");
        QProcess::execute("gdb", {"-nx", "-batch-silent", "-iex", "set debuginfod enabled off", "-ex",
                                  "catch syscall clock_nanosleep", "-ex", "run", "-ex", "gcore " + core, "--args",
                                  "/usr/bin/sleep", "9"});
        if (!QFile::exists(core)) {
            QSKIP("gdb cannot make a core here, where ptrace is forbidden");
        }
        QCOMPARE(QProcess::execute("zstd", {"-q", "--rm", core}), 0);
        QCOMPARE(
            runScript({.since = start, .coreFolders = {m_tools->path(".")}, .coreStacks = true, .fetchCore = "newest"}),
            0);

        QVERIFY(collected("cores.txt").contains("core.sleep.zst"));
        QVERIFY2(collected("stacks/core.sleep.zst.txt").contains("nanosleep"), collected(manifestName));
        QCOMPARE(collected("cores/core.sleep.zst"), readFile(core + ".zst"));
        QCOMPARE(collected("cores/sysroot/usr/bin/sleep"), readFile("/usr/bin/sleep"));
        QVERIFY(collected(manifestName).contains("/libc.so.6\tcore\tcollected"));
    }

    void liveStacksAreTakenOnlyOnRequest() {
        QVERIFY(QFile::link("/usr/bin/sleep", m_tools->path("stuck-rank")));
        test::Daemon rank;
        rank.start(m_tools->path("stuck-rank"), {"600"});
        QCOMPARE(runScript({.processes = {"stuck-rank"}}), 0);
        QVERIFY(!collected(manifestName).contains("\tstack\t"));

        QVERIFY(QDir(out()).removeRecursively());
        QCOMPARE(runScript({.processes = {"stuck-rank"}, .liveStacks = true}), 0);
        const QStringList row = QString(collected(manifestName)).split('\n').filter("\tstack\t").value(0).split('\t');
        if (row.value(2) == "denied") {
            QSKIP("this user may not attach to a process");
        }
        QCOMPARE(row.value(2), "collected");
        QVERIFY(collected(row[0]).contains("nanosleep"));
    }

    void logsStartAtTheGivenTime_data() {
        QTest::addColumn<QString>("stamp");
        QTest::newRow("syslog") << "MMM dd HH:mm:ss";
        QTest::newRow("ISO 8601") << "yyyy-MM-ddTHH:mm:ss.zzz";
    }
    void logsStartAtTheGivenTime() {
        QFETCH(QString, stamp);
        const QDateTime now = QDateTime::currentDateTime();
        const auto line = [&](int hoursAgo) {
            return now.addSecs(-3600LL * hoursAgo).toString(stamp).toUtf8() + " n1 slurmd[7]: tick\n";
        };
        const QByteArray wanted = line(1) + "  a line with no time\n" + line(0);
        test::writeFile(m_tools->path("old-and-new.log"), line(24 * 300) + line(5) + wanted);
        QCOMPARE(runScript({.since = now.addSecs(-3 * 3600LL), .logs = {m_tools->path("old-and-new.log")}}), 0);
        QCOMPARE(collected("logs" + m_tools->path("old-and-new.log")), wanted);
    }

    void aReplyStaysInsideItsFolder_data() {
        QTest::addColumn<QByteArray>("line");
        for (const char* line : {">file ../n2/x", ">file /x", ">file a/../../x", ">file a//b", ">file ", ">file .",
                                 ">file oddnode-collection.tsv", ">item x", ">item x\ty\tsplendid\t"}) {
            QTest::newRow(line) << QByteArray(line);
        }
    }
    void aReplyStaysInsideItsFolder() {
        QFETCH(QByteArray, line);
        const CollectionFolder folder(out());
        QVERIFY(folder.create());
        NodeReply reply("n1", folder, 1000);
        for (const QByteArray& each : QByteArrayList{">oddnode-reply 1", line, "eA==", ">item x\t\tcollected\t"}) {
            reply.takeOutput(each);
        }
        QCOMPARE(reply.status().stateText(), "failed");
        QCOMPARE(QDir(out()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot), {"n1"});
        QCOMPARE(QDir(out() + "/n1").entryList(QDir::AllEntries | QDir::NoDotAndDotDot), {manifestName});
    }

    void namesNeverBecomeSyntax() {
        for (const char* name : {"-oProxyCommand=true", "a;b", "$(a)", "a b", "..", "a/b", "a'b", "a%h"}) {
            const auto nodes = findNodes(name, {});
            QVERIFY2(!nodes || *nodes == QStringList({"a", "b"}), name);
            QVERIFY2(!checkOptions({.processes = {name}}), name);
            QVERIFY2(!checkOptions({.job = name}), name);
            QVERIFY2(!checkOptions({.fetchCore = name}), name);
        }
        QVERIFY(!checkOptions({.files = {"/etc/../x"}}));
        QVERIFY(!checkOptions({.liveStacks = true}));
    }

    void sinceIsAnAgeOrATime() {
        const QDateTime now(QDate(2026, 3, 10), QTime(15, 0));
        QCOMPARE(*parseSince("90m", now), now.addSecs(-5400));
        QCOMPARE(*parseSince("2026-03-10 14:00", now), now.addSecs(-3600));
        QCOMPARE(*parseSince("2026-03-10", now), now.addSecs(-54000));
        QVERIFY(!parseSince("2027-01-01", now));
        QVERIFY(!parseSince("soon", now));
    }

    void groupsComeFromClusterShell() {
        test::writeFile(m_tools->path("clustershell/groups.conf"),
                        "[Main]\ndefault: site\n[site]\nmap: echo $GROUP[1-3]\n");
        qputenv("XDG_CONFIG_HOME", m_tools->path(".").toUtf8());
        QCOMPARE(findNodes("@gpu!gpu2", {}).value_or(QStringList()), QStringList({"gpu1", "gpu3"}));
        qunsetenv("XDG_CONFIG_HOME");
    }

    void jobsComeFromTheScheduler() {
        m_tools->add("squeue", R"([ "$3" = --jobs=7 ] && echo 'gpu[01-02]' || { echo 'Invalid job id' >&2; exit 1; })");
        m_tools->add("sacct", R"([ "$5" = --jobs=8 ] && echo gpu09 || echo 'None assigned')");
        m_tools->add("bjobs", R"([ "$4" = 9 ] && echo '4*hostA:hostB:hostB' || echo -)");
        QCOMPARE(*findNodes({}, "7"), QStringList({"gpu01", "gpu02"}));
        QCOMPARE(*findNodes({}, "8"), {"gpu09"});
        QCOMPARE(*findNodes({}, "9"), QStringList({"hostA", "hostB"}));
        QVERIFY(findNodes({}, "10").error().startsWith("Cannot find the nodes of job 10"));
    }

    void srunTakesAStepOfTheJobOnEachNode() {
        m_tools->add("srun", R"(case "$*" in
            *=n1\ *--overlap\ --jobid=7\ /bin/sh\ -s) exec /bin/sh -s ;;
            *) echo 'srun: error: Requested nodes are busy' >&2; exit 1 ;;
            esac)");
        const auto plan =
            planCollection({.nodes = "n[1-2]", .job = "7", .folder = out(), .transport = Transport::Srun});
        QVERIFY(plan);
        const auto nodes = runCollection(*plan, Progress(), [](const auto&) {});
        QCOMPARE(summarise(*nodes), "Collected 1 of 2 nodes; unreachable: n2");
        QCOMPARE(nodes->back().cause, "srun: error: Requested nodes are busy");
    }

    void aVersion1CollectionStillLoads() {
        Progress progress;
        const Case wanted{.inputs = {{.path = test::sourcePath("tests/fixtures/collect/version-1")}}};
        const IncidentPtr incident = loadIncident(wanted, {}, progress);
        QStringList gaps;
        for (const Node& node : incident->nodes) {
            for (const DocumentPtr& document : node.documents) {
                for (const Gap& gap : document->gaps) {
                    const QStringList causes{"absent", "denied", "timed-out", "failed", "unreachable"};
                    gaps << QStringList{node.name, gap.item, gap.area.text(), causes.at(static_cast<int>(gap.cause))}
                                .join(' ');
                }
            }
        }
        QCOMPARE(gaps,
                 QStringList({"n1 nvidia-smi.txt gpu timed-out", "n1 ibstat.txt ib absent",
                              "n1 dmidecode.txt dmi denied", "n1 chronyc.txt time failed", "n2 node  unreachable"}));
        QVERIFY(incident->problems.empty());
    }
};

QTEST_GUILESS_MAIN(CollectNodeTest)
#include "collect_node_test.moc"
