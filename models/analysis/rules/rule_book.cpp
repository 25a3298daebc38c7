#include "models/analysis/rules/rule_book.h"

namespace oddnode {

std::vector<Problem> RuleBook::add(const QString&, const QByteArray&) {
    return {};
}
std::vector<std::string> RuleBook::watchlist() const {
    return {};
}
std::vector<Finding> RuleBook::match(const FactTable&) const {
    return {};
}

} // namespace oddnode
