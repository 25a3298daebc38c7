#pragma once

#include <QStringList>
#include <QVariant>

namespace oddnode {

/// What the window remembers between runs, in the user's configuration folder.
QVariant preference(const QString& key);
void setPreference(const QString& key, const QVariant& value);

/// The latest first.
QStringList recentCases();
void rememberCase(const QString& path);

} // namespace oddnode
