#include "app/cli/commands.h"

namespace oddnode {

Command demoCommand() {
    return {.name = "demo"};
}

} // namespace oddnode
