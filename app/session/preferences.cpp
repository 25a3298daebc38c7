#include "app/session/preferences.h"

#include <QSettings>
#include <QStandardPaths>

namespace oddnode {
namespace {

QSettings settings() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/oddnode/window.ini",
            QSettings::IniFormat};
}

} // namespace

QVariant preference(const QString& key) {
    return settings().value(key);
}

void setPreference(const QString& key, const QVariant& value) {
    settings().setValue(key, value);
}

QStringList recentCases() {
    return preference("recentCases").toStringList();
}

void rememberCase(const QString& path) {
    QStringList paths = recentCases();
    paths.removeAll(path);
    paths.prepend(path);
    setPreference("recentCases", paths.mid(0, 8));
}

} // namespace oddnode
