#include "app/cli/commands.h"

namespace oddnode {

Command reportCommand() {
    return {.name = "report"};
}

} // namespace oddnode
