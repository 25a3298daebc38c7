#include "app/cli/commands.h"

namespace oddnode {

Command searchCommand() {
    return {.name = "search"};
}

} // namespace oddnode
