#pragma once

#include "models/analysis/fact_table.h"
#include "models/domain/finding.h"

namespace oddnode {

/// Known faults.
class RuleBook {
public:
    /// Adds the [[rule]] tables of a TOML file, and returns its mistakes. Other tables are left to other readers.
    std::vector<Problem> add(const QString& fileName, const QByteArray& toml);

    /// RE2 patterns for the lines that loading must keep as sightings.
    [[nodiscard]] std::vector<std::string> watchlist() const;

    /// One finding for each fault, naming every node that shows it.
    [[nodiscard]] std::vector<Finding> match(const FactTable& facts) const;
};

} // namespace oddnode
