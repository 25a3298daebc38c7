#include "parsers/formats/traces/trace_parser.h"

namespace oddnode {

void parseTraces(TextLines, Document&) {}
std::vector<std::string> traceTriggers() {
    return {};
}

} // namespace oddnode
