#pragma once

#include "models/report/privacy/terms.h"

namespace oddnode::privacy {

/// Such as DB_PASSWORD, --api-key or authToken.
bool isSecretName(const QString& name);

/// What is worth masking in the value of such a name: the string, if a debugger printed a pointer before it. Empty for
/// a value like "no", a path or a bare pointer.
QString secretIn(const QString& value);

/// Secrets that their name or their shape gives away.
Spans findSecrets(const QString& text);

} // namespace oddnode::privacy
