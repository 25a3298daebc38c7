#include "models/domain/log_index.h"
#include "parsers/io/file_source.h"
#include "parsers/logs/line_block.h"
#include "parsers/logs/log_indexer.h"
#include "parsers/logs/log_search.h"
#include "tests/support/paths.h"

#include <QRandomGenerator>
#include <QTimeZone>

using namespace oddnode;
using namespace oddnode::test;
using namespace std::chrono_literals;

namespace {

QString utcText(Timestamp time) {
    const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(time).time_since_epoch();
    return QDateTime::fromMSecsSinceEpoch(milliseconds.count(), QTimeZone::utc()).toString("yyyy-MM-dd HH:mm:ss.zzz");
}

/// One node's files, indexed and joined.
class Loaded {
public:
    explicit Loaded(const std::vector<SourcePtr>& sources, const NodeClock& clock = {}) {
        Progress progress;
        NodeLogs node{.clock = clock};
        m_documents.reserve(sources.size());
        for (const SourcePtr& source : sources) {
            node.documents.push_back(&m_documents.emplace_back(Document{.source = source}));
            if (!source->name().endsWith("stat")) {
                indexLog(m_documents.back(), progress);
            }
        }
        m_templates = joinLogs({node}, progress);
    }

    explicit Loaded(const QByteArray& text, const NodeClock& clock = {})
        : Loaded(std::vector{memorySource("messages-20260401", text)}, clock) {}

    [[nodiscard]] const Document& document() const { return m_documents.front(); }
    [[nodiscard]] const Log& log() const { return *document().log; }
    [[nodiscard]] QString time(std::uint32_t line) const { return utcText(log().entry({line}).time); }
    [[nodiscard]] QString message(std::uint32_t line) const { return log().text({line}).value_or(LogText()).message; }
    [[nodiscard]] QString assumed() const { return log().info().assumptions.join(' '); }

    [[nodiscard]] QStringList templates() const {
        QStringList texts;
        for (const LogTemplate& pattern : m_templates) {
            texts << pattern.text.text();
        }
        texts.sort();
        return texts;
    }

private:
    std::vector<Document> m_documents;
    std::vector<LogTemplate> m_templates;
};

QByteArray syslogOf(const QStringList& messages) {
    QByteArray text;
    for (const QString& message : messages) {
        text += "Mar  9 06:00:00 cn1 daemon[7]: " + message.toUtf8() + '\n';
    }
    return text;
}

QStringList filled(const QString& format, const QStringList& values) {
    QStringList messages;
    for (const QString& value : values) {
        messages << format.arg(value);
    }
    return messages;
}

QString randomText(QRandomGenerator& random, const QStringList& pieces, int most) {
    QString text;
    for (int count = random.bounded(most + 1); count > 0; --count) {
        text += pieces.at(random.bounded(pieces.size()));
    }
    return text;
}

} // namespace

class IndexTest : public QObject {
    Q_OBJECT

private slots:
    void readsEachLayout_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* line, const char* expected) {
            QTest::newRow(name) << line << expected;
        };
        row("RFC 3164", "Mar  9 06:07:08 cn1 sshd[4]: hello", "syslog|2026-03-09 06:07:08.000|sshd|1|hello");
        row("CRLF and BOM", "\xEF\xBB\xBFMar  9 06:07:08 cn1 sshd[4]: hello\r",
            "syslog|2026-03-09 06:07:08.000|sshd|1|hello");
        row("colours", "\x1B[32m[Mon Mar  9 06:07:08 2026] \x1B[0mhello",
            "dmesg|2026-03-09 06:07:08.000|kernel|1|hello");
        row("no-break spaces", "Mar\u00A0 9\u00A006:07:08\u00A0cn1\u00A0sshd:\u00A0hello",
            "syslog|2026-03-09 06:07:08.000|sshd|1|hello");
        row("anonymised", "Mar  9 06:07:08 <host> sshd[4]: hello", "log|2026-03-09 06:07:08.000|sshd|1|hello");
        row("RFC 5424", "<11>1 2026-03-09T06:07:08.5+02:00 cn1 app 4 ID7 [a@1 b=\"x\\]y\"] hello",
            "syslog-rfc5424|2026-03-09 04:07:08.500|app|3|hello");
        row("journal ISO", "2026-03-09T06:07:08-0500 cn1 kernel: it failed",
            "syslog|2026-03-09 11:07:08.000|kernel|3|it failed");
        row("journal JSON",
            "{\"__REALTIME_TIMESTAMP\":\"1773036428250000\",\"PRIORITY\":\"4\",\"_COMM\":\"lim\",\"MESSAGE\":[104,105]"
            "}",
            "journal-json|2026-03-09 06:07:08.250|lim|2|hi");
        row("dmesg -T", "[Mon Mar  9 06:07:08 2026] hello", "dmesg|2026-03-09 06:07:08.000|kernel|1|hello");
        row("dmesg ISO", "2026-03-09T06:07:08,250000+00:00 eth0 link: up",
            "dmesg|2026-03-09 06:07:08.250|kernel|1|eth0 link: up");
        row("Slurm", "[2026-03-09T06:07:08.125] [88.batch] error: hello", "slurm-log|2026-03-09 06:07:08.125||3|hello");
        row("LSF", "Mar  9 06:07:08 2026 4410 4 10.1 hello", "lsf-log|2026-03-09 06:07:08.000||2|hello");
        row("PBS", "03/09/2026 06:07:08;0008;pbs_mom;Job;7.head;a;b", "pbs-log|2026-03-09 06:07:08.000|pbs_mom|1|a;b");
        row("Maui", "03/09 06:07:08 WARNING:  hello", "maui-log|2026-03-09 06:07:08.000||2|hello");
        row("UCX", "[1773036428.750000] [cn1:40:0]   ib_md.c:12   UCX  ERROR hello",
            "ucx-log|2026-03-09 06:07:08.750|UCX|3|hello");
        row("NCCL", "[2026-03-09 06:07:08] cn1:40:41 [0] init.cc:9 NCCL WARN hello",
            "nccl-log|2026-03-09 06:07:08.000|NCCL|2|hello");
        row("Pacemaker", "Mar 09 06:07:08 cn1 pacemaker-based  [41] (cib_op) \twarning: hello",
            "syslog|2026-03-09 06:07:08.000|pacemaker-based|2|hello");
        row("archived syslog", "- 1773036428 2026.03.09 cn1 Mar 9 06:07:08 local@cn1 ntpd[4]: hello",
            "syslog|2026-03-09 06:07:08.000|ntpd|1|hello");
        row("archived RAS event", "- 1773036428 2026.03.09 R1-N2 2026-03-09-06.07.08.250000 R1-N2 RAS LINK FATAL hello",
            "log|2026-03-09 06:07:08.250||3|hello");
        row("event table", "5120 rack-4 cooling flow.low 1773036428 -1 hello",
            "log|2026-03-09 06:07:08.000|cooling|1|hello");
        row("log4j", "2026-03-09 06:07:08,009 DEBUG [pool 2] org.example.Main: hello",
            "log|2026-03-09 06:07:08.009|org.example.Main|0|hello");
    }

    void readsEachLayout() {
        QFETCH(QString, line);
        QFETCH(QString, expected);
        const Loaded loaded(line.toUtf8() + '\n');
        const QStringList found{loaded.document().sections.front().format.text(), loaded.time(1),
                                loaded.log().text({1})->program,
                                QString::number(static_cast<int>(loaded.log().entry({1}).level)), loaded.message(1)};
        QCOMPARE(found.join('|'), expected);
    }

    void tellsLogsFromOtherText() {
        QVERIFY(looksLikeLog("Mar  9 06:00:00 cn1 a: b\n  more\nMar  9 06:00:01 cn1 a: c\n"));
        QVERIFY(!looksLikeLog("4410 amara train running 1773036428 12 cn1\n4411 bjorn eval 4 1773036429 1 cn2\n"));
        QVERIFY(!looksLikeLog("MemTotal: 5 kB\nMemFree: 4 kB\n"));
        QVERIFY(!looksLikeLog("2026/03/09 06:00:00.000, 41, 250 W\n2026/03/09 06:00:01.000, 42, 251 W\n"));
    }

    void namesLineEndsThatItCannotRead() {
        const Loaded loaded(syslogOf({"a", "b"}).replace('\n', '\r'));
        QVERIFY(loaded.document().problems.at(0).message.contains("CR alone"));
    }

    void messagesThatFoldAlikeHaveOneShape() {
        QRandomGenerator random(6);
        const QStringList pieces{"a", "up", "7", "/", ".", " ", "=", ":", "(", "-", "user"};
        std::map<std::string, Atom> shapes;
        for (int round = 0; round < 20'000; ++round) {
            const std::string message = randomText(random, pieces, 6).toStdString();
            FoldedMessage buffer;
            const Atom shape = shapeOf({}, message, {}).text;
            const Atom first = shapes.emplace(foldVariables(message, buffer), shape).first->second;
            QVERIFY2(shape == first, message.c_str());
        }
    }

    void keepsRecordsWhole() {
        const Loaded loaded(syslogOf({"it failed\n  at frame one\n  at frame two", "next"}));
        QVERIFY(!loaded.log().entry({3}).startsRecord);
        QCOMPARE(loaded.log().entry({3}).level, LogLevel::Error);
        QCOMPARE(loaded.log().entry({3}).templateIndex, loaded.log().entry({1}).templateIndex);
        QCOMPARE(loaded.templates(), QStringList({"it failed", "next"}));
    }

    void turnsTheYearOnceDespiteALateArrival() {
        const Loaded loaded("Dec 31 23:59:58 cn1 a: b\nJan  1 00:00:01 cn1 a: b\nDec 31 23:59:59 cn1 a: b\n"
                            "Mar  1 00:00:02 cn1 a: b\n");
        QCOMPARE(loaded.time(1), "2025-12-31 23:59:58.000");
        QCOMPARE(loaded.time(2), "2026-01-01 00:00:01.000");
        QCOMPARE(loaded.time(3), "2025-12-31 23:59:59.000");
        QCOMPARE(loaded.time(4), "2026-03-01 00:00:02.000");
        QVERIFY(loaded.assumed().contains("Taken as 2025 to 2026, from the file's name"));
    }

    void appliesZoneAndOffset() {
        if (!QTimeZone("Europe/Berlin").isValid()) {
            QSKIP("tzdata is not installed");
        }
        const Loaded loaded("Mar 28 12:00:00 cn1 a: b\nMar 30 12:00:00 cn1 a: b\n", {"Europe/Berlin", -1500ms});
        QCOMPARE(loaded.time(1), "2026-03-28 10:59:58.500");
        QCOMPARE(loaded.time(2), "2026-03-30 09:59:58.500");
        QVERIFY(loaded.assumed().contains("Europe/Berlin") && loaded.assumed().contains("-1.5 s"));
    }

    void placesDmesgByTheBoot() {
        const SourcePtr dmesg = memorySource("dmesg", "[    0.000000] Booting\n[   90.500000] eth0: link is up\n");
        const Loaded alone(std::vector{dmesg});
        QVERIFY(!alone.log().info().onCalendar);
        QVERIFY(alone.assumed().contains("not known"));
        QCOMPARE(Loaded({dmesg, memorySource("proc/stat", "ctxt 5\nbtime 1773036000\n")}).time(2),
                 "2026-03-09 06:01:30.500");
        const Loaded tied({dmesg, memorySource("messages", "2026-03-09T07:00:00Z cn1 kernel: eth0: link is up\n")});
        QCOMPARE(tied.time(1), "2026-03-09 06:58:29.500");
        QVERIFY(tied.assumed().contains("also in messages"));
    }

    void namesRotatedFilesAsOneStream() {
        for (const char* name : {"messages", "messages.1", "messages.2.gz", "messages-20260301.xz"}) {
            QCOMPARE(Loaded(std::vector{memorySource(name, syslogOf({"a"}))}).log().info().stream, "messages");
        }
    }

    void minesTemplates_data() {
        QTest::addColumn<QStringList>("messages");
        QTest::addColumn<QStringList>("expected");
        const auto one = [](const char* name, const char* format, const QStringList& values) {
            QTest::newRow(name) << filled(format, values) << QStringList{QString(format).arg("<*>")};
        };
        one("numbers", "copied %1 in all", {"1", "0x1f", "2.5 GB", "192.0.2.1:22", "aa:0b:cc:dd:ee:ff"});
        one("paths", "cannot open %1 for writing", {"/etc/fstab", "./out", "/tmp"});
        one("users", "session closed for user %1", {"amara", "bjorn", "test", "backup"});
        one("hosts that are words", "%1 joined the ring", {"atlas", "borealis", "cygnus", "gateway"});
        one("dates", "lease ends %1", {"Mon Mar 9 06:00:00 CET 2026", "Sat Aug 15 16:00:00 CEST 2026"});
        one("labels", "polling bank %1", {"a", "b"});
        one("lists of any length", "unknown nodes: %1",
            {"cn1", "cn1, cn2", "cn1" + QString(", cn22").repeated(300), "cn1" + QString(", cn333").repeated(299)});
        one("node sets", "the job runs on %1 now", {"gpu07", "gpu[01-04]", "node[1,3-5]-ib", "r2n[1-8],gpu[2,4],cn9"});
        one("a lettered series", "supply [%1] is at full load", {"PSUA", "PSUB", "PSUC"});
        one("a word among many names", "unloading %1",
            {"amara", "bjorn", "chen", "dmitri", "efua", "farid", "greta", "hana", "test"});
        const QString entry = " cn4 (load 7)";
        QTest::newRow("lists of worded entries")
            << filled("busiest:%1", {entry.repeated(2), entry.repeated(3), entry.repeated(40), entry.repeated(90)})
            << QStringList{"busiest: <*> (load <*>) <*> (load <*>)"};
        const auto apart = [](const char* name, const QStringList& messages) {
            QTest::newRow(name) << messages << QStringList(messages).replaceInStrings("1", "<*>");
        };
        apart("an entry's state stays apart", {"ports 1 up 1 up 1 down", "ports 1 up 1 up 1 up"});
        apart("a state is no node set", {"probe 1 today", "probe failed[1] today"});
        apart("a process is no node set", {"lim[1] was restarted by the monitor"});
        apart("similar codes stay apart", {"the call gave EBADE", "the call gave EBADF", "the call gave EBADR"});
        const QStringList states{"link to the switch is down", "link to the switch is up", "state is DRAIN now",
                                 "state is IDLE now", "state is MIXED now"};
        QTest::newRow("states stay apart") << states << states;
    }

    void minesTemplates() {
        QFETCH(QStringList, messages);
        QFETCH(QStringList, expected);
        QCOMPARE(Loaded(syslogOf(messages)).templates(), expected);
        std::ranges::reverse(messages);
        QCOMPARE(Loaded(syslogOf(messages)).templates(), expected);
    }

    void readsAroundDamage_data() {
        QTest::addColumn<QByteArray>("damage");
        QTest::newRow("NULs") << QByteArray(5000, '\0');
        QTest::newRow("invalid UTF-8") << QByteArray("Mar  9 06:00:00 cn1 a: \xff\xfe\xc3 b");
        QTest::newRow("deep JSON") << "{\"__REALTIME_TIMESTAMP\":\"1\",\"a\":" + QByteArray(60'000, '[');
        QTest::newRow("absurd times") << QByteArray("9999-99-99T99:99:99 a\n[99999999999999999999.1] b");
        QTest::newRow("a line over several blocks") << "Mar  9 06:00:00 cn1 a: " + QByteArray(3 * logBlockSize, 'x');
    }

    void readsAroundDamage() {
        QFETCH(QByteArray, damage);
        const Loaded loaded(syslogOf({"before"}) + damage + "\nMar  9 06:00:05 cn1 a: after");
        const std::uint32_t last = loaded.log().lineCount();
        QCOMPARE(last, damage.count('\n') + 3);
        QCOMPARE(loaded.message(1), "before");
        QVERIFY(loaded.log().text({2}).has_value());
        QVERIFY(loaded.log().text({2})->line.size() < longestLogLine + 100);
        QCOMPARE(loaded.message(last), "after");
        QCOMPARE(loaded.time(last), "2026-03-09 06:00:05.000");
    }

    void findsEveryLineAcrossBlocks() {
        QByteArray text;
        std::uint32_t lines = 0;
        while (text.size() < logBlockSize + 100'000) {
            ++lines;
            text += "Mar  9 06:00:00 cn1 a: " + QByteArray::number(lines) + QByteArray(lines * 37 % 3000, ' ') + '\n';
        }
        const Loaded loaded(text);
        QCOMPARE(loaded.log().lineCount(), lines);
        for (std::uint32_t line = 1; line <= lines; ++line) {
            QCOMPARE(loaded.message(line).trimmed().toUInt(), line);
        }
    }

    void followsAFileThatGrowsIsCutAndIsRotated() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("messages");
        writeFile(path, syslogOf({"one", "two"}));
        const Loaded loaded(std::vector{*fileSource(path, "messages")});
        Progress progress;
        QVERIFY(!loaded.log().reread(progress));

        writeFile(path, syslogOf({"one", "two", "three"}) + "Mar  9 06:0");
        const LogPtr grown = loaded.log().reread(progress);
        QCOMPARE(grown->lineCount(), 3U);
        QCOMPARE(grown->text({3})->message, "three");

        writeFile(path, {});
        QVERIFY(grown->text({2}).error().contains("cut or rotated"));
        QCOMPARE(grown->reread(progress)->lineCount(), 0U);

        writeFile(path, syslogOf({"new", "new", "newer", "newest"}).replace("06:00", "07:00"));
        QVERIFY(!grown->text({1}));
        QCOMPARE(grown->reread(progress)->text({4})->message, "newest");

        QVERIFY(QFile::remove(path));
        QVERIFY(grown->text({1}).error().startsWith("messages cannot be read"));
    }

    void matcherAgreesWithPlainRe2() {
        QRandomGenerator random(6);
        const QStringList parts{"ab", "Abc",  "cab", "b c", "|", "(ab|bca)", "(cc)?",
                                ".",  "[ab]", "a*",  "^",   "$", "\\d"};
        for (int round = 0; round < 400; ++round) {
            const TextQuery query{randomText(random, parts, 4), true, random.bounded(2) == 0};
            const std::string text =
                randomText(random, {"a", "b", "c", "A", "ab", "bc", " ", "7", "\n", "\r\n"}, 200).toStdString() + '\n';
            const RE2 plain((query.matchCase ? "" : "(?i)") + query.text.toStdString());
            std::vector<std::uint32_t> expected;
            const std::vector<std::string_view> lines = split(text, '\n');
            for (std::uint32_t line = 0; line + 1 < lines.size(); ++line) {
                if (RE2::PartialMatch(std::string(lines[line].substr(0, lines[line].find('\r'))), plain)) {
                    expected.push_back(line);
                }
            }
            std::vector<std::uint32_t> found;
            LineMatcher::make(query)->forEachMatch(
                text, Progress(), [&](std::string_view /*line*/, std::uint32_t before) { found.push_back(before); });
            QVERIFY2(found == expected, qPrintable(query.text));
        }
    }

    void matcherRefusesWhatItCannotDoQuickly() {
        QVERIFY(LineMatcher::make({"(a", true}).error().contains("missing )"));
        QVERIFY(LineMatcher::make({QString("[a-z]{900}").repeated(9), true}).error().contains("too large"));
        QVERIFY(!LineMatcher::make({"(a+)+$", true})->matches(std::string(100'000, 'a') + 'b'));
        QVERIFY(LineMatcher::make({"(a"})->matches("\xff(A"));
        QVERIFY(LineMatcher::make({"échec"})->matches("ÉCHEC"));
    }

    void searchPlacesMatchesAsTheWholeIndexDoes() {
        QByteArray text;
        for (int day = 0; day < 900; ++day) {
            text += QLocale::c().toString(QDate(2023, 9, 1).addDays(day), "MMM d").toUtf8() +
                    " 06:00:00 cn1 a: " + QByteArray(300, 'x') + (day == 5 ? " needle\n" : "\n");
            text += day % 400 == 399 ? "  one\n  needle\n  needle\n" : "";
        }
        const Loaded whole(text);
        Progress progress;
        SearchedLog searched =
            searchLog(whole.document().source, *LineMatcher::make({"needle"}), makeSpool(), progress);
        joinLogs({{.documents = {&searched.document}}}, progress);
        QCOMPARE(searched.matches.size(), 5U);
        QVERIFY(searched.document.log->lineCount() < 50);
        for (const LineNumber line : searched.matches) {
            const LineNumber original = searched.document.source->originalLine(line);
            QVERIFY(whole.message(original.value).endsWith("needle"));
            QCOMPARE(utcText(searched.document.log->entry(line).time), whole.time(original.value));
        }
    }
};

QTEST_GUILESS_MAIN(IndexTest)
#include "index_test.moc"
