#include "models/analysis/facts/node_facts.h"
#include "models/analysis/ranking/oddity.h"
#include "models/analysis/ranking/wording.h"

namespace oddnode {
namespace {

/// The nodes that agree on one value, or on lacking the thing.
struct Camp {
    /// Null for those that lack it.
    const Fact* fact = nullptr;
    std::vector<NodeId> nodes;
    /// How many of them set the norm.
    std::size_t votes = 0;

    [[nodiscard]] Atom value() const { return fact != nullptr ? fact->value : Atom("\1absent"); }
};

/// The camp with most votes first.
using Camps = std::vector<Camp>;

size_t total(const Camps& camps, const auto& countOf) {
    size_t sum = 0;
    for (const Camp& camp : camps) {
        sum += std::invoke(countOf, camp);
    }
    return sum;
}

bool hasMajority(const Camps& camps) {
    return !camps.empty() && camps.front().votes * 2 > total(camps, &Camp::votes);
}

class RowJudge {
public:
    /// `listed` says which nodes have the row's listing, and is empty if it has none.
    RowJudge(const Fleet& fleet, const FactRow& row, const std::vector<bool>& listed)
        : m_fleet(fleet), m_row(&row), m_listed(&listed), m_known(fleet.relevance->about(row.key)),
          m_facts(fleet.incident().nodes.size()) {
        for (const FactRow::Entry& entry : row.entries) {
            m_facts[entry.node.index] = entry.fact;
        }
        if (isOfChosenProcess()) {
            for (double* weight : {&m_known.weight, &m_known.absentWeight, &m_known.extraWeight}) {
                *weight = std::min(*weight * 1.4, Relevance::highest);
            }
        }
    }

    Oddities judge() {
        for (const std::vector<NodeId>& population : populations()) {
            const Camps camps = campsOf(population);
            if (camps.size() > 1 && hasMajority(camps)) {
                addMinorities(camps);
            } else if (camps.size() > 1) {
                addSplit(camps);
            }
        }
        return std::move(m_found);
    }

private:
    /// Whether the admin took the trouble to collect this program's own files from /proc.
    [[nodiscard]] bool isOfChosenProcess() const {
        constexpr std::string_view area = "process/";
        const std::string_view key = m_row->key.view();
        return key.starts_with(area) &&
               m_fleet.facts->find(joinedAtom({key.substr(0, key.find('/', area.size())), "/cmdline"})) != nullptr;
    }

    [[nodiscard]] Camps campsOf(const std::vector<NodeId>& nodes) const {
        Camps camps(1);
        std::unordered_map<Atom, size_t> places;
        for (const NodeId node : nodes) {
            const Fact* fact = m_facts[node.index];
            if (fact == nullptr && (m_listed->empty() || !(*m_listed)[node.index])) {
                continue;
            }
            const size_t place = fact == nullptr ? 0 : places.try_emplace(fact->value, camps.size()).first->second;
            Camp& camp = place == camps.size() ? camps.emplace_back(Camp{fact}) : camps[place];
            camp.nodes.push_back(node);
            camp.votes += m_fleet.peers->setsTheNorm(node) ? 1 : 0;
        }
        std::erase_if(camps, [](const Camp& camp) { return camp.nodes.empty(); });
        std::ranges::sort(camps, std::greater<>(),
                          [](const Camp& camp) { return std::tuple(camp.votes, camp.nodes.size(), camp.value()); });
        return camps;
    }

    /// Cohorts that have the same norm are judged together, since more peers say more.
    [[nodiscard]] std::vector<std::vector<NodeId>> populations() const {
        const auto& separate = m_fleet.peers->populations();
        if (separate.size() == 1) {
            return separate;
        }
        std::vector<std::pair<Atom, std::vector<NodeId>>> byNorm;
        for (const std::vector<NodeId>& nodes : separate) {
            const Camps camps = campsOf(nodes);
            const Atom norm = hasMajority(camps) ? camps.front().value() : Atom();
            const bool isOwnNorm = byNorm.empty() || m_known.followsHardware ||
                                   (!norm.empty() && (camps.size() == 1 || camps.front().votes > 2));
            auto home =
                isOwnNorm ? std::ranges::find(byNorm, norm, [](const auto& one) { return one.first; }) : byNorm.begin();
            home = home == byNorm.end() ? byNorm.insert(home, {norm, {}}) : home;
            std::ranges::copy(nodes, std::back_inserter(home->second));
        }
        std::vector<std::vector<NodeId>> merged;
        for (auto& [norm, nodes] : byNorm) {
            std::ranges::sort(merged.emplace_back(std::move(nodes)));
        }
        return merged;
    }

    [[nodiscard]] const Fact* related(std::string_view keyEnd, NodeId node) const {
        const FactRow* row = m_fleet.facts->find(joinedAtom({m_row->key.view(), keyEnd}));
        return row != nullptr ? m_fleet.facts->cell(*row, node).fact : nullptr;
    }

    /// A stray that burns a core matters, and a user's idle program hardly does.
    [[nodiscard]] double extraProcessRelevance(NodeId node) const {
        constexpr double hogPercent = 50;
        const Fact* cpu = related("/cpu_percent", node);
        const Fact* user = related("/user", node);
        if (cpu != nullptr && cpu->number >= hogPercent) {
            return std::min(m_known.extraWeight * 1.5, Relevance::highest);
        }
        return m_known.extraWeight * (user != nullptr && user->value != "root" ? 0.75 : 1);
    }

    [[nodiscard]] double relevanceOf(const Camp& odd, const Camp& usual) const {
        const bool isProcess = m_row->listing == "process";
        if (odd.fact == nullptr) {
            // Of a daemon and the children that went with it, the daemon should lead.
            const Fact* parent = isProcess ? related("/parent", usual.nodes.front()) : nullptr;
            return m_known.absentWeight * (parent != nullptr && parent->value != "init" ? 0.95 : 1);
        }
        if (usual.fact == nullptr) {
            return isProcess ? extraProcessRelevance(odd.nodes.front()) : m_known.extraWeight;
        }
        return m_known.weight;
    }

    [[nodiscard]] Oddity describe(const Camp& odd, const Camp& usual, size_t campSizes) const {
        const Incident& incident = m_fleet.incident();
        const char* change = odd.fact == nullptr ? "-" : "=";
        change = usual.fact == nullptr ? "+" : change;
        Oddity oddity{.label = m_row->label.text(), .group = m_known.group, .relevance = relevanceOf(odd, usual)};
        oddity.family = m_row->key.string().substr(0, m_row->key.view().find('/')) + change;
        if (oddity.group.empty() && m_row->comparison == Comparison::Version) {
            oddity.group = odd.value().string() + ' ' + usual.value().string();
        }
        Finding& finding = oddity.finding;
        // Between two nodes a difference is the same one, whichever of them is under suspicion.
        finding.id = "difference:" + m_row->key.text() + (campSizes > 2 ? '=' + digest(odd.value().view()) : "");
        finding.title = wording::difference(*m_row, {odd.fact, wording::nodes(incident, odd.nodes)},
                                            {usual.fact, wording::others(incident, usual.nodes, odd.nodes.size())});
        finding.nodes = odd.nodes;
        finding.value = wording::shown(odd.fact);
        finding.usual = wording::shown(usual.fact);
        finding.category = m_row->category;
        finding.keys = {m_row->key};
        for (const NodeId node : odd.nodes) {
            finding.evidence.push_back(m_fleet.facts->cell(*m_row, node).evidence);
        }
        finding.evidence.push_back(m_fleet.facts->cell(*m_row, usual.nodes.front()).evidence);
        return oddity;
    }

    [[nodiscard]] bool isBoundToDiffer(const Camp& camp) const {
        return std::ranges::all_of(camp.nodes, [&](NodeId node) {
            return m_fleet.peers->hasOtherRole(node) ||
                   (m_known.followsHardware && m_fleet.peers->hasOtherHardware(node));
        });
    }

    void addMinorities(const Camps& camps) {
        const Camp& usual = camps.front();
        const size_t voters = total(camps, [&](const Camp& camp) { return isBoundToDiffer(camp) ? 0 : camp.votes; });
        const size_t size = total(camps, [](const Camp& camp) { return camp.nodes.size(); });
        for (const Camp& odd : camps | std::views::drop(1)) {
            if (relevanceOf(odd, usual) == 0) {
                continue;
            }
            Oddity oddity = describe(odd, usual, size);
            const bool isBound = isBoundToDiffer(odd);
            const size_t otherVoters = std::max(usual.votes, voters - (isBound ? 0 : odd.votes));
            const double agreement = static_cast<double>(usual.votes) / static_cast<double>(otherVoters);
            const double surprise = m_fleet.peers->hasMarks() ? 1 : rarity(odd.nodes.size(), size);
            oddity.finding.score = oddity.relevance * std::pow(agreement, 3) * surprise;
            oddity.finding.details.append(
                QString("%1 of %2 agree.").arg(usual.votes).arg(wording::counted(otherVoters, "peer")));
            if (isBound) {
                oddity.finding.score = std::min(oddity.finding.score / 3, belowAnomalous);
                oddity.finding.details.append("The peers are of another cohort, so differences are to be expected.");
                oddity.group = m_known.followsHardware ? "other hardware" : oddity.group;
                oddity.family.clear();
            }
            m_found.push_back(std::move(oddity));
        }
    }

    /// With no majority the difference is shown, but counts against no node.
    void addSplit(const Camps& camps) {
        const size_t size = total(camps, [](const Camp& camp) { return camp.nodes.size(); });
        constexpr size_t mostCamps = 3;
        if (camps.size() > mostCamps) {
            return;
        }
        const bool secondLacksIt = camps[1].fact == nullptr;
        Oddity oddity = describe(camps[secondLacksIt ? 1 : 0], camps[secondLacksIt ? 0 : 1], 2);
        Finding& finding = oddity.finding;
        if (camps.size() == mostCamps) {
            finding.details.append(QString("On %1 it is %2.")
                                       .arg(wording::nodes(m_fleet.incident(), camps.back().nodes),
                                            wording::shortened(wording::shown(camps.back().fact))));
            finding.evidence.push_back(m_fleet.facts->cell(*m_row, camps.back().nodes.front()).evidence);
        }
        finding.nodes.clear();
        for (const Camp& camp : camps) {
            std::ranges::copy(camp.nodes, std::back_inserter(finding.nodes));
        }
        std::ranges::sort(finding.nodes);
        if (camps[0].fact == nullptr || secondLacksIt) {
            oddity.relevance = (m_known.absentWeight + m_known.extraWeight) / 2;
        }
        finding.details.append(QString("No value has a majority among these %1 nodes.").arg(size));
        finding.separates = false;
        finding.score = oddity.relevance * belowAnomalous / Relevance::highest;
        oddity.family.clear();
        if (finding.score > 0) {
            m_found.push_back(std::move(oddity));
        }
    }

    Fleet m_fleet;
    const FactRow* m_row;
    const std::vector<bool>* m_listed;
    KeyKnowledge m_known;
    std::vector<const Fact*> m_facts;
    Oddities m_found;
};

bool isJudgedByValue(const FactRow& row) {
    return row.variation == FactRow::Variation::Differs && row.comparison != Comparison::Gauge &&
           row.comparison != Comparison::Counter && row.comparison != Comparison::Identity;
}

} // namespace

Oddities valueOddities(const Fleet& fleet) {
    std::vector<const FactRow*> rows;
    std::unordered_map<Atom, std::vector<bool>> listed;
    for (const FactRow& row : fleet.facts->rows()) {
        if (!isJudgedByValue(row)) {
            continue;
        }
        rows.push_back(&row);
        if (const auto [place, isNew] = listed.try_emplace(row.listing); isNew && !row.listing.empty()) {
            for (const NodeId node : fleet.incident().ids()) {
                place->second.push_back(fleet.facts->listing(row.listing, node).has_value());
            }
        }
    }
    std::vector<Oddities> byRow(rows.size());
    parallelFor(rows.size(), [&](size_t place) {
        byRow[place] = RowJudge(fleet, *rows[place], listed.at(rows[place]->listing)).judge();
    });
    Oddities found;
    std::ranges::move(byRow | std::views::join, std::back_inserter(found));
    return found;
}

} // namespace oddnode
