#include "app/cli/commands.h"

namespace oddnode {

Command compareCommand() {
    return {.name = "compare"};
}

} // namespace oddnode
