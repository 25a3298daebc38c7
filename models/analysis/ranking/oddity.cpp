#include "models/analysis/ranking/oddity.h"

#include <QCryptographicHash>

namespace oddnode {

double rarity(std::size_t odd, std::size_t all) {
    const auto count = static_cast<double>(std::max<size_t>(odd, 1));
    return 1 / (1 + (1.5 * std::log2(count) * count / static_cast<double>(all)));
}

QString digest(std::string_view text) {
    return QString::fromLatin1(QCryptographicHash::hash(text, QCryptographicHash::Sha256).left(4).toHex());
}

} // namespace oddnode
