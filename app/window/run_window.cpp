#include "app/window/run_window.h"

#include "app/window/main_window.h"
#include "app/window/theme.h"

#include <QApplication>

namespace oddnode {

void runWindow(const Case& initial, const QString& caseFile) {
    applyTheme(chosenTheme());
    Session session;
    MainWindow window(session);
    if (caseFile.isEmpty()) {
        session.start(initial);
    } else {
        session.open(caseFile);
    }
    window.show();
    QApplication::exec();
}

} // namespace oddnode
