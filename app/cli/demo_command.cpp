#include "app/cli/commands.h"
#include "app/demo/demo.h"
#include "app/window/run_window.h"

namespace oddnode {
namespace {

Result<ExitStatus> run(const QCommandLineParser& parsed) {
    if (parsed.isSet("out")) {
        return unpackDemo(parsed.value("out")).map([&] {
            printLine("The demo's eight nodes are in " + parsed.value("out"));
            return ExitStatus::Done;
        });
    }
    const auto folder = cachedDemo();
    if (!folder) {
        return failure(folder.error());
    }
    const Case demo{.inputs = {{.path = *folder}}, .title = "Demo: eight GPU nodes"};
    runWindow(demo);
    return ExitStatus::Done;
}

} // namespace

Command demoCommand() {
    return {.name = "demo",
            .arguments = "[--out DIR]",
            .summary = "Open the built-in incident; with no display, print its verdict and write its report",
            .needs = Command::Needs::AnyScreen,
            .options = {{"out", "Only unpack it into this folder.", "DIR"}},
            .run = run};
}

} // namespace oddnode
