#include "parsers/logs/log_indexer.h"

namespace oddnode {

bool looksLikeLog(std::string_view) {
    return false;
}
std::string_view logLineHost(std::string_view) {
    return {};
}
std::vector<LineRange> indexLog(Document&, Progress&) {
    return {};
}
std::vector<LogTemplate> joinLogs(const std::vector<NodeLogs>&, Progress&) {
    return {};
}

} // namespace oddnode
