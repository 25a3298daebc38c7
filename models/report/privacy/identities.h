#pragma once

#include "models/report/privacy/terms.h"

namespace oddnode::privacy {

/// Hosts, users, addresses, serial numbers and UUIDs that their shape or the words around them give away.
Spans findIdentities(const QString& text);

} // namespace oddnode::privacy
