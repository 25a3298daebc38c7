#pragma once

#include <QWidget>

#include <functional>

namespace oddnode {

// None of these blocks. Each starts in the folder where the last one ended.

using PathsChosen = std::function<void(const QStringList&)>;
using PathChosen = std::function<void(const QString&)>;

void chooseFiles(QWidget* parent, const QString& title, const PathsChosen& chosen);
void chooseFile(QWidget* parent, const QString& title, const QString& filter, const PathChosen& chosen);
void chooseFolder(QWidget* parent, const QString& title, const PathChosen& chosen);
/// `suffix` starts with a dot, and is added to a name without one.
void chooseNewFile(QWidget* parent, const QString& title, const QString& name, const QString& suffix,
                   const PathChosen& chosen);

} // namespace oddnode
