#pragma once

#include "models/analysis/analysis.h"
#include "models/report/privacy/terms.h"

namespace oddnode {

/// What an export may show. By default it masks secrets and nothing else.
struct Privacy {
    bool redact = false;
    bool keepSecrets = false;

    bool operator==(const Privacy&) const = default;
};

/// What must not be sent, as far as it is known before there is a report.
struct PrivateValues {
    Privacy privacy;
    privacy::Terms terms;
    /// In the order that their stand-ins are numbered, which is the same in every format.
    QStringList hosts;

    /// Remembers the private values that this text gives away, so that they are also found where nothing does.
    void learnFrom(const QString& text);
};

/// Goes through the parsed evidence and the case. It belongs in the background.
PrivateValues gatherPrivateValues(const Analysis& analysis, const Case& current, Privacy privacy);

} // namespace oddnode
