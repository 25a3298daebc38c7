#include "app/session/preferences.h"
#include "app/window/theme.h"
#include "models/items/tone.h"
#include "tests/support/paths.h"
#include "tests/support/small_fleet.h"
#include "tests/support/window_driver.h"

#include <QDockWidget>
#include <QMessageBox>
#include <QProcess>

#include <filesystem>

using namespace oddnode;
using namespace oddnode::test;

namespace {

constexpr const char* workUntilKilled = "--work-until-killed";

void annotate(WindowDriver& driver) {
    driver.clickNode("gpu03");
    driver.press({"Ctrl+G"});
    driver.press({"Ctrl+M"});
    driver.writeNote("rebuilt on Monday");
}

void verifyAnnotated(WindowDriver& driver) {
    QCOMPARE(driver.currentCase().marks.good, std::set<QString>{"gpu03"});
    QCOMPARE(driver.currentCase().annotations.size(), 1U);
    QCOMPARE(driver.currentCase().annotations.front().anchor.node, "gpu03");
    QCOMPARE(driver.currentCase().annotations.front().text, "rebuilt on Monday");
}

QStringList autosaves() {
    return QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/oddnode/autosave").entryList({"*.oddnode"});
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    [[nodiscard]] QString path(const QString& name) const {
        return QDir(m_folder->path()).canonicalPath() + '/' + name;
    }

    void saveAnnotatedCase() const {
        WindowDriver driver;
        driver.drop(path("fleet"));
        annotate(driver);
        driver.clickTab(Tab::Files);
        QVERIFY(driver.window().isWindowModified());
        driver.press(QKeySequence::Save);
        driver.chooseFile(path("ticket"));
        QVERIFY(!driver.window().isWindowModified());
        QVERIFY(driver.window().close());
    }

    /// Large enough to take a while.
    void writeLongLog() const {
        QByteArray lines;
        for (int line = 0; line < 10'000; ++line) {
            lines +=
                "Mar  9 06:00:00 gpu01 slurmd[811]: launch task " + QByteArray::number(line) + " request accepted\n";
        }
        writeFile(path("fleet/gpu01/messages"), lines.repeated(100));
    }

private slots:
    void init() {
        m_folder.emplace();
        useHome(path("home"));
        writeSmallFleet(path("fleet"));
    }

    void reopensASavedCaseWithItsNotesAndPlace() {
        saveAnnotatedCase();
        QCOMPARE(recentCases(), QStringList{path("ticket.oddnode")});
        QCOMPARE(autosaves(), QStringList());

        WindowDriver driver;
        driver.click(driver.find<QWidget>("welcome")->findChild<QPushButton*>());
        verifyAnnotated(driver);
        QCOMPARE(driver.tabs().current(), Tab::Files);
        QVERIFY(driver.pair().startsWith("gpu03 against"));
        QVERIFY(!driver.window().isWindowModified());
        QVERIFY(driver.window().windowTitle().startsWith("ticket"));
    }

    void recoversWorkAfterBeingKilled() {
        QProcess victim;
        victim.start(QCoreApplication::applicationFilePath(), {workUntilKilled, path("fleet")});
        const auto noteIsOnDisk = [&] {
            const QString folder = path("home/XDG_DATA_HOME/oddnode/autosave/");
            return !autosaves().isEmpty() && readFile(folder + autosaves().front()).contains("Monday");
        };
        QTRY_VERIFY_WITH_TIMEOUT(noteIsOnDisk(), WindowDriver::patience);
        QCOMPARE(WindowDriver().text("recovery"), "");
        victim.kill();
        QVERIFY(victim.waitForFinished());

        WindowDriver driver;
        QVERIFY(driver.text("recovery").contains("unsaved work"));
        driver.click("recover");
        verifyAnnotated(driver);
        QCOMPARE(driver.column("nodes").size(), 8);
        QCOMPARE(driver.text("recovery"), "");
        QVERIFY(driver.window().isWindowModified());
    }

    void asksBeforeLosingWork() {
        {
            WindowDriver driver;
            driver.drop(path("fleet"));
            annotate(driver);
            QTRY_COMPARE(autosaves().size(), 1);
            QVERIFY(!driver.window().close());
            driver.click(driver.find<QMessageBox>()->button(QMessageBox::Cancel));
            QVERIFY(driver.window().isVisible());
            QVERIFY(!driver.window().close());
            driver.click(driver.find<QMessageBox>()->button(QMessageBox::Discard));
            QTRY_VERIFY(!driver.window().isVisible());
        }
        QCOMPARE(autosaves(), QStringList());
    }

    void locatesEvidenceThatMovedAndKeepsItsNotes() {
        saveAnnotatedCase();
        QVERIFY(QDir().mkpath(path("archive")) && QDir().rename(path("fleet"), path("archive/march")));
        WindowDriver driver;
        driver.drop(path("ticket.oddnode"));
        QVERIFY(driver.text("caveat").startsWith(path("fleet") + " is no longer there"));
        verifyAnnotated(driver);

        driver.click("locateMissing");
        driver.chooseFile(path("archive/march"));
        QCOMPARE(driver.column("nodes").size(), 8);
        QCOMPARE(driver.text("caveat"), "");
        QCOMPARE(driver.column("problems"), QStringList());
        verifyAnnotated(driver);

        driver.press(QKeySequence::Undo);
        QVERIFY(driver.text("caveat").startsWith(path("fleet") + " is no longer there"));
    }

    void reportsEvidenceThatChanged() {
        saveAnnotatedCase();
        writeFile(path("fleet/gpu02/env.txt"), "HOME=/home\n");
        WindowDriver driver;
        driver.drop(path("ticket.oddnode"));
        driver.click("showProblems");
        QVERIFY(driver.find<QWidget>("problems")->isVisible());
        QCOMPARE(driver.column("problems").size(), 1);
        QVERIFY(driver.column("problems").front().endsWith("gpu02/env.txt"));
        verifyAnnotated(driver);
    }

    void opensAPackedCaseWithoutTheEvidence() {
        saveAnnotatedCase();
        WindowDriver driver;
        driver.drop(path("ticket.oddnode"));
        driver.trigger("pack");
        driver.chooseFile(path("for-a-colleague.oddnode.tar.gz"));
        driver.trigger("newCase");
        QVERIFY(driver.find<QWidget>("welcome")->isVisible());
        QVERIFY(QDir(path("fleet")).removeRecursively());

        driver.drop(path("for-a-colleague.oddnode.tar.gz"));
        QCOMPARE(driver.column("nodes").size(), 8);
        QCOMPARE(driver.session().caseFile(), "");
        verifyAnnotated(driver);
    }

    void keepsTheOpenCaseWhenAnotherCannotBeRead() {
        writeFile(path("broken.oddnode"), "{ not a case");
        WindowDriver driver;
        driver.drop(path("fleet"));
        driver.drop(path("broken.oddnode"));
        QVERIFY(driver.find<QMessageBox>()->text().startsWith(path("broken.oddnode")));
        QCOMPARE(driver.column("nodes").size(), 8);
    }

    void reloadsFilesThatWereAdded() {
        WindowDriver driver;
        driver.drop(path("fleet"));
        annotate(driver);
        writeSmallFleet(path("fleet"), 10);
        driver.press({"F5"});
        QCOMPARE(driver.column("nodes").size(), 10);
        verifyAnnotated(driver);
    }

    void dropsTheResultOfALoadThatWasReplaced() {
        writeLongLog();
        writeSmallFleet(path("other"), 3);
        WindowDriver driver;
        QList<std::size_t> shown;
        connect(&driver.session().workspace(), &Workspace::analysisChanged, this, [&] {
            if (driver.session().workspace().analysis()) {
                shown << driver.analysis().ranking.size();
            }
        });
        driver.startDrop({path("fleet")});
        driver.session().start({.inputs = {{.path = path("other")}}});
        driver.settle();
        QCOMPARE(shown, QList<std::size_t>{3});
    }

    void cancelsALoadAndLoadsAgain() {
        WindowDriver driver;
        driver.startDrop({path("fleet")});
        QVERIFY(driver.find<QWidget>("cancelJob")->isVisible());
        driver.click("cancelJob");
        QCOMPARE(driver.text("caveat"), "You cancelled loading.");
        QVERIFY(!driver.session().workspace().analysis());
        driver.click("loadAgain");
        QCOMPARE(driver.column("nodes").size(), 8);
        QCOMPARE(driver.text("caveat"), "");
    }

    void showsAPartWhileLargeLogsLoad() {
        writeLongLog();
        for (int link = 0; link < 12; ++link) {
            std::filesystem::create_hard_link(path("fleet/gpu01/messages").toStdString(),
                                              path(QString("fleet/gpu02/job%1.log").arg(link)).toStdString());
        }
        WindowDriver driver;
        driver.startDrop({path("fleet")});
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("verdict").startsWith("So far: "), WindowDriver::patience);
        QCOMPARE(driver.column("nodes").size(), 8);
        QVERIFY(driver.text("caveat").contains("only a part"));
        QVERIFY(!driver.find<QAction>("export")->isEnabled());
        driver.click("cancelJob");
        QVERIFY(driver.text("caveat").contains("incomplete"));
    }

    void closesDuringALoad() {
        writeLongLog();
        std::optional<WindowDriver> driver(std::in_place);
        driver->startDrop({path("fleet")});
        const auto isReading = [&] { return driver->session().progress()->total() > 0; };
        // Without the event loop, so that the load cannot be over before the window closes.
        while (!isReading()) {
            QThread::yieldCurrentThread();
        }
        QVERIFY(driver->window().close());
        QCOMPARE(driver->session().runner().state(), AnalysisRunner::State::Cancelled);
        driver.reset();

        WindowDriver next;
        next.settle();
        QVERIFY(!next.session().workspace().analysis());
        QCOMPARE(next.text("recovery"), "");
    }

    void remembersDocksAndColours() {
        {
            WindowDriver driver;
            driver.drop(path("fleet"));
            driver.find<QDockWidget>("nodesDock")->close();
            driver.trigger("themeDark");
            QVERIFY(isDarkPalette());
            QVERIFY(driver.window().close());
        }
        QCOMPARE(chosenTheme(), Theme::Dark);
        WindowDriver driver;
        driver.drop(path("fleet"));
        QVERIFY(!driver.find<QDockWidget>("nodesDock")->isVisible());
        QVERIFY(driver.find<QDockWidget>("findingsDock")->isVisible());
        driver.trigger("resetDocks");
        QVERIFY(driver.find<QDockWidget>("nodesDock")->isVisible());
        driver.press({"F9"});
        QTRY_COMPARE(driver.tabs().width(), driver.window().width());
        driver.press({"F9"});
        QVERIFY(driver.find<QDockWidget>("findingsDock")->isVisible());
        driver.trigger("themeLight");
        QVERIFY(!isDarkPalette());
    }
};

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (const QStringList arguments = QApplication::arguments(); arguments.value(1) == workUntilKilled) {
        WindowDriver driver;
        driver.drop(arguments.value(2));
        annotate(driver);
        QTest::qWait(WindowDriver::patience);
        return 1;
    }
    SessionTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "session_test.moc"
