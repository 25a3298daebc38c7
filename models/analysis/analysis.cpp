#include "models/analysis/analysis.h"

#include "models/analysis/knowledge.h"
#include "models/analysis/ranking/folding.h"
#include "models/analysis/ranking/scoring.h"
#include "models/analysis/ranking/verdict.h"
#include "models/analysis/stacks/crash_findings.h"
#include "models/analysis/stacks/straggler_findings.h"

namespace oddnode {
namespace {

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item> more) {
    std::ranges::move(more, std::back_inserter(to));
}

/// What was seen to go wrong, as opposed to what merely differs.
std::vector<Finding> faultsOf(const FactTable& facts, const Knowledge& knowledge) {
    std::vector<Finding> faults = crashFindings(facts);
    append(faults, stragglerFindings(facts.incident()));
    append(faults, knowledge.rules.match(facts));
    return faults;
}

std::set<NodeId> suspectsOf(const std::vector<Finding>& faults, const Incident& incident, const Marks& marks) {
    std::set<NodeId> suspects;
    for (const Finding& fault : faults) {
        if (fault.separates && fault.score >= weight::knownFault && fault.nodes.size() < incident.nodes.size() &&
            !marks.ruledOut.contains(fault.id)) {
            suspects.insert(fault.nodes.begin(), fault.nodes.end());
        }
    }
    return suspects;
}

void fileFindings(std::vector<Finding> findings, const Marks& marks, Analysis& into) {
    sortByUsefulness(findings);
    for (Finding& finding : findings) {
        const auto reason = marks.ruledOut.find(finding.id);
        if (reason != marks.ruledOut.end()) {
            finding.ruledOutBecause = reason->second;
        }
        (reason != marks.ruledOut.end() ? into.ruledOut : into.findings).push_back(std::move(finding));
    }
}

} // namespace

AnalysisPtr analyse(const IncidentPtr& incident, const Marks& marks, const Knowledge& knowledge, Progress& progress) {
    auto analysis = std::make_shared<Analysis>();
    analysis->incident = incident;
    analysis->facts = std::make_shared<FactTable>(incident, knowledge.relevance);
    if (progress.cancelled()) {
        return nullptr;
    }
    std::vector<Finding> faults = faultsOf(*analysis->facts, knowledge);
    const Peers peers(*analysis->facts, knowledge.relevance, marks, suspectsOf(faults, *incident, marks));
    const Fleet fleet{analysis->facts.get(), &peers, &knowledge.relevance};

    Oddities oddities = logOddities(fleet, faults);
    for (const auto detect : {valueOddities, readingOddities, collectionOddities}) {
        if (progress.cancelled()) {
            return nullptr;
        }
        append(oddities, detect(fleet));
    }
    mergeRepeats(oddities, *incident);
    allowForChurn(oddities, peers);
    for (Oddity& oddity : oddities) {
        weighBySeparation(oddity.finding, peers);
        knowledge.rules.explain(oddity.finding, *analysis->facts);
    }
    for (Finding& fault : faults) {
        weighBySeparation(fault, peers);
    }
    fileFindings(foldByCause(std::move(oddities), std::move(faults)), marks, *analysis);

    analysis->cohorts = peers.cohorts();
    analysis->ranking = rankNodes(*incident, analysis->findings, peers);
    const std::optional<NodeId> chosen = incident->find(marks.reference);
    analysis->reference = chosen ? chosen : ordinaryPeer(*incident, analysis->ranking, peers);
    analysis->verdict = verdictOf(*analysis, peers);
    analysis->problems = incident->problems;
    append(analysis->problems, knowledge.problems);
    return analysis;
}

} // namespace oddnode
