#include "app/cli/commands.h"

namespace oddnode {

Command windowCommand() {
    return {.name = ""};
}

} // namespace oddnode
