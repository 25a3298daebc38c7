#include "models/items/comparison/pair_differences.h"

#include "models/items/matrix/cell_text.h"

namespace oddnode {

PairDifferences::PairDifferences(const Analysis& analysis, NodeId subject, NodeId reference)
    : m_facts(analysis.facts.get()), m_subject(subject), m_reference(reference) {
    for (const Finding& finding : analysis.findings) {
        if (std::ranges::binary_search(finding.nodes, subject) !=
            std::ranges::binary_search(finding.nodes, reference)) {
            m_foundKeys.insert(finding.keys.begin(), finding.keys.end());
        }
    }
}

Change PairDifferences::of(const FactRow& fact) const {
    const Cell left = m_facts->cell(fact, m_subject);
    const Cell right = m_facts->cell(fact, m_reference);
    if (!isKnown(left) || !isKnown(right)) {
        return Change::Unknown;
    }
    if (comparedValue(left) == comparedValue(right)) {
        return Change::Same;
    }
    const bool matters = fact.variation == FactRow::Variation::Differs || m_foundKeys.contains(fact.key);
    return matters ? Change::Differs : Change::Varies;
}

} // namespace oddnode
