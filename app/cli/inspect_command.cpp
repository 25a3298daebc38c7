#include "app/cli/commands.h"

namespace oddnode {

Command inspectCommand() {
    return {.name = "inspect"};
}

} // namespace oddnode
