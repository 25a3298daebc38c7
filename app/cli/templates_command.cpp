#include "app/cli/commands.h"

namespace oddnode {

Command templatesCommand() {
    return {.name = "templates"};
}

} // namespace oddnode
