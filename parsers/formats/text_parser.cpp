#include "parsers/formats/text_parser.h"

namespace oddnode {

void parseText(TextLines, Document&, std::string_view) {}
QStringList formatNames() {
    return {};
}

} // namespace oddnode
