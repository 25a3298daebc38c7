#pragma once

#include "models/domain/process.h"

#include <QStringList>

namespace oddnode {

/// The program that a command runs, without its folder: "lim". For an interpreter, the script.
Atom programName(Atom command);

/// A command's arguments, each option with its value: "-d /opt/lsf/conf", "--verbose".
QStringList commandOptions(Atom command);

} // namespace oddnode
