#include "app/cli/commands.h"

namespace oddnode {

Command collectCommand() {
    return {.name = "collect"};
}

} // namespace oddnode
