#pragma once

#include <QString>

namespace oddnode::privacy {

/// Whether a section of resources/knowledge/privacy.txt has this word, in any case.
bool isListed(const char* section, const QString& word);

} // namespace oddnode::privacy
