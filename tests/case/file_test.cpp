#include "models/case/case_file.h"
#include "models/case/case_json.h"
#include "models/case/packed_case.h"
#include "tests/support/full_disk.h"
#include "tests/support/paths.h"

#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QTest>
#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

using namespace oddnode;
using test::readFile;
using test::writeFile;

namespace {

class RandomCases {
public:
    explicit RandomCases(quint32 seed) : m_random(seed) {}

    Case next(const QString& evidence) {
        Case made{
            .inputs = {{.path = evidence, .node = text()}}, .title = text(), .summary = text(), .conclusion = text()};
        for (int count = m_random.bounded(5); count > 0; --count) {
            made.inputs.push_back({.path = text(), .pastedText = text(), .node = text()});
            made.edits.moves.push_back({text(), flag() ? std::optional(lines()) : std::nullopt, text()});
            made.edits.renames[text()] = text();
            made.edits.formats[text()] = text();
            made.clocks[text()] = {text(), std::chrono::milliseconds(m_random.bounded(-100'000, 100'000))};
            made.marks.good.insert(text());
            made.marks.bad.insert(text());
            made.marks.ruledOut[text()] = text();
            made.marks.cohorts[text()] = text();
            made.marks.reference = text();
            const auto kind = static_cast<Anchor::Kind>(m_random.bounded(8));
            made.annotations.push_back({{kind, text(), text(), text(), lines(), text(), text()}, text(), flag()});
            made.symbols.sourceFolders[text()] = evidence;
            made.redactionTerms.append(text());
            made.layout["view" + text()] = QJsonArray{text(), flag()};
        }
        return made;
    }

private:
    bool flag() { return m_random.bounded(2) == 1; }
    LineRange lines() { return {{m_random.generate()}, {m_random.generate()}}; }
    QString text() {
        static const QStringList pieces{"gpu07", "\"", "\\", "\n",  "\r\n",   "<b>",
                                        "é",     "😀", "%1", "../", QChar(0), " "};
        QString made;
        for (int count = m_random.bounded(6); count > 0; --count) {
            made += pieces[m_random.bounded(pieces.size())];
        }
        return made;
    }

    QRandomGenerator m_random;
};

struct Member {
    QByteArray name;
    QByteArray content;
    QByteArray linkTarget;
    qint64 claimedSize = 0;
};

/// Stops after the header of a member that claims a size, as a cut-off archive does.
void writeTar(const QString& path, const std::vector<Member>& members) {
    QByteArray bytes(1 << 16, '\0');
    size_t used = 0;
    archive* tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_set_bytes_per_block(tar, 0);
    archive_write_open_memory(tar, bytes.data(), bytes.size(), &used);
    for (const Member& member : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, member.name);
        archive_entry_set_filetype(entry, member.linkTarget.isEmpty() ? AE_IFREG : AE_IFLNK);
        archive_entry_set_symlink(entry, member.linkTarget.isEmpty() ? nullptr : member.linkTarget.constData());
        archive_entry_set_size(entry, std::max<qint64>(member.content.size(), member.claimedSize));
        archive_write_header(tar, entry);
        archive_write_data(tar, member.content.constData(), member.content.size());
        archive_entry_free(entry);
    }
    archive_write_free(tar);
    writeFile(path, bytes);
}

template <typename T>
QString errorOf(const Result<T>& result) {
    return result ? QString() : result.error();
}

} // namespace

class CaseFileTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    Case m_case;
    Progress m_progress;

    [[nodiscard]] QString at(const QString& name) const { return QDir(m_folder->path()).canonicalPath() + '/' + name; }

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        qputenv("XDG_CACHE_HOME", at("cache").toUtf8());
        writeFile(at("work/fleet/gpu01/env.txt"), "A=1\n");
        writeFile(at("work/fleet/gpu02/é nv.txt"), "A=2\n");
        m_case = {.inputs = {{.path = at("work/fleet")}},
                  .annotations = {{.anchor = {.node = "gpu02"}, .text = "Odd"}}};
    }

    void opensVersion1() {
        const QString folder = QDir(test::sourcePath("tests/fixtures/case")).canonicalPath();
        const OpenedCase opened = openCase(folder + "/version1.oddnode").value();
        Case expected{
            .inputs = {{.path = folder + "/evidence"}, {"Paste 1", "UCX_TLS=rc\n", "gpu03"}},
            .edits = {{{"gpu01/env.txt", LineRange{{1}, {1}}, "before"}, {"Paste 1", std::nullopt, "after"}},
                      {{"gpu03", "spare"}},
                      {{"gpu02/env.txt", "text"}}},
            .symbols = {{folder + "/bin/daemon"}, folder + "/root", {folder + "/lib/libgpu.so"}},
            .clocks = {{"gpu02", {"Europe/Oslo", std::chrono::milliseconds(-1500)}}},
            .marks = {{"gpu01"}, {"gpu02"}, {{"env/UCX_TLS", "Still slow with rc"}}, {{"gpu01", "old"}}, "gpu01"},
            .title = "Slow gpu02",
            .summary = "It is **slow**.",
            .conclusion = "A cable.",
            .redactionTerms = {"Project X"},
            .layout = {{"matrix", QJsonObject{{"differences_only", true}}}}};
        for (const QString& name : QString("finding node cell process frame variable lines chart").split(' ')) {
            const auto kind = static_cast<Anchor::Kind>(expected.annotations.size());
            expected.annotations.push_back(
                {{kind, "gpu02", "key-" + name, "gpu02/env.txt", {{1}, {2}}, "On a " + name, "UCX_TLS=tcp"},
                 "A *note*",
                 name != "node"});
        }
        QVERIFY(opened.contents == expected);
        QVERIFY(opened.problems.empty());
        QCOMPARE(opened.checksums.at(folder + "/evidence").size(), 2);
    }

    void reopensEqual() {
        RandomCases cases(7);
        for (int round = 0; round < 100; ++round) {
            const Case saved = cases.next(at("work/fleet"));
            const Checksums checksums = saveCase(at("work/a.oddnode"), saved, {}, m_progress).value();
            const OpenedCase opened = openCase(at("work/a.oddnode")).value();
            QVERIFY2(opened.contents == saved && opened.checksums == checksums, qPrintable(QString::number(round)));
            QVERIFY(opened.problems.empty());
        }
    }

    void movesWithItsEvidence() {
        QVERIFY(saveCase(at("work/a.oddnode"), m_case, {}, m_progress));
        QVERIFY(QDir().rename(at("work"), at("moved")));
        const OpenedCase opened = openCase(at("moved/a.oddnode")).value();
        QCOMPARE(opened.contents.inputs[0].path, at("moved/fleet"));
        QVERIFY(opened.problems.empty());
    }

    void reportsAndLocatesMovedEvidence() {
        QVERIFY(saveCase(at("a.oddnode"), m_case, {}, m_progress));
        QVERIFY(QDir().rename(at("work/fleet"), at("elsewhere")));
        OpenedCase opened = openCase(at("a.oddnode")).value();
        QCOMPARE(opened.missing, QStringList{at("work/fleet")});
        QCOMPARE(opened.problems.at(0).file, at("work/fleet"));
        QVERIFY(opened.contents == m_case);
        QVERIFY(saveCase(at("a.oddnode"), opened.contents, opened.checksums, m_progress).value() == opened.checksums);

        writeFile(at("elsewhere/gpu01/env.txt"), "A=3\n");
        QFile::remove(at("elsewhere/gpu02/é nv.txt"));
        opened.checksums.begin()->second.begin()->second.modified -= 5000;
        opened = relocateInput(opened.contents, opened.checksums, at("work/fleet"), at("elsewhere"), m_progress);
        QVERIFY(opened.missing.isEmpty() && opened.contents.annotations == m_case.annotations);
        QCOMPARE(opened.problems.size(), 2);
        QCOMPARE(opened.problems[0].file, at("elsewhere/gpu01/env.txt"));
        QVERIFY(opened.problems[0].message.startsWith("changed") && opened.problems[1].message.startsWith("is gone"));
    }

    void readsUnchangedEvidenceOnce() {
        const Checksums known = saveCase(at("a.oddnode"), m_case, {}, m_progress).value();
        Progress again;
        QVERIFY(saveCase(at("a.oddnode"), m_case, known, again).value() == known);
        QCOMPARE(again.done(), 0);
    }

    void refusesBadFiles_data() {
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QString>("message");
        const QByteArray start = R"({"format": "oddnode-case", "version": 1, )";
        QTest::newRow("empty") << QByteArray() << "not valid JSON";
        QTest::newRow("cut") << start + "\n\"title\": " << "on line 2";
        QTest::newRow("deep") << QByteArray(1'000'000, '[') << "nested";
        QTest::newRow("other") << QByteArray("[1]") << "not an oddnode case";
        QTest::newRow("type") << start + R"("notes": [{"kind": "node", "text": 3}]})" << "notes[0].text should be text";
        QTest::newRow("range") << start + R"("clocks": {"a": {"offset_ms": 1e300}}})" << "clocks.a.offset_ms";
        QTest::newRow("newer") << QByteArray(R"({"format": "oddnode-case", "version": 2, "notes": 1})") << "newer";
    }

    void refusesBadFiles() {
        QFETCH(QByteArray, json);
        QFETCH(QString, message);
        writeFile(at("a.oddnode"), json);
        const QString error = errorOf(openCase(at("a.oddnode")));
        QVERIFY2(error.startsWith(at("a.oddnode")) && error.contains(message), qPrintable(error));
    }

    void refusesAFifo() {
        QCOMPARE(mkfifo(qPrintable(at("a.oddnode")), 0600), 0);
        QVERIFY(errorOf(openCase(at("a.oddnode"))).contains("not a regular file"));
        QVERIFY(errorOf(writeCase(at("a.oddnode"), m_case)).contains("not a regular file"));
    }

    void neverTurnsOnDebuginfod() {
        const auto stored =
            caseFromJson(R"({"format": "oddnode-case", "version": 1, "symbols": {"debuginfod": true}})");
        QVERIFY(!stored.value().contents.symbols.debuginfod);
    }

    void leavesNewerCasesAndEvidenceAlone() {
        const QByteArray newer = R"({"format": "oddnode-case", "version": 2})";
        writeFile(at("a.oddnode"), newer);
        QVERIFY(errorOf(writeCase(at("a.oddnode"), m_case)).contains("newer"));
        QCOMPARE(readFile(at("a.oddnode")), newer);
        QVERIFY(errorOf(writeCase(at("work/fleet/gpu01/env.txt"), m_case)).contains("evidence"));
        QVERIFY(writeCase(at("work/fleet/a.oddnode"), m_case) && writeCase(at("work/fleet/a.oddnode"), m_case));
    }

    void aFullDiskLeavesTheOldFile() {
        writeFile(at("out/a.oddnode"), "old");
        QStringList errors;
        {
            const test::FullDisk full(100);
            errors = {errorOf(writeCase(at("out/a.oddnode"), m_case)),
                      errorOf(packCase(at("out/a.oddnode"), m_case, {}, m_progress))};
        }
        QCOMPARE(errors.filter("free some space").size(), 2);
        QCOMPARE(readFile(at("out/a.oddnode")), "old");
        QCOMPARE(QDir(at("out")).entryList(QDir::Files | QDir::Hidden), QStringList{"a.oddnode"});
    }

    void aPackedCaseOpensElsewhere() {
        writeFile(at("private.txt"), "not evidence");
        QVERIFY(QFile::link(at("private.txt"), at("work/fleet/gpu01/link")));
        QCOMPARE(errorOf(packCase(at("sent"), m_case, {}, m_progress)), "");
        QVERIFY(QDir(at("work")).removeRecursively());
        QVERIFY(isCaseFile(at("sent")) && !isCaseFile(at("private.txt")));
        for (int round = 0; round < 2; ++round) {
            const OpenedCase opened = openCase(at("sent")).value();
            const QString fleet = opened.contents.inputs.at(0).path;
            QVERIFY(opened.packed && opened.problems.empty() && opened.contents.annotations == m_case.annotations);
            QVERIFY(fleet.startsWith(at("cache/")) && fleet.endsWith("/fleet"));
            QCOMPARE(readFile(fleet + "/gpu02/é nv.txt"), "A=2\n");
            QVERIFY(!QFile::exists(fleet + "/gpu01/link"));
        }
    }

    void unpacksNothingOutsideItsFolder() {
        const Member empty{packedCaseMember, caseToJson({})};
        writeTar(at("up"), {empty, {"../../../../escaped", "x"}});
        QVERIFY(errorOf(openCase(at("up"))).contains("leads out"));
        writeTar(at("link"), {empty, {"door", "", at("work").toUtf8()}, {"door/escaped", "x"}});
        QVERIFY(openCase(at("link")));
        QVERIFY(!QFile::exists(at("escaped")) && !QFile::exists(at("work/escaped")));
        writeTar(at("outside"), {{packedCaseMember, caseToJson({m_case})}});
        QVERIFY(errorOf(openCase(at("outside"))).contains("outside itself"));
        writeTar(at("bomb"), {empty, {"zeros", "", "", largestPackedCase + 1}});
        QVERIFY(errorOf(openCase(at("bomb"))).contains("unpacks to more"));
    }
};

QTEST_GUILESS_MAIN(CaseFileTest)
#include "file_test.moc"
