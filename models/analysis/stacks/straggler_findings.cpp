#include "models/analysis/stacks/straggler_findings.h"

#include "models/analysis/stacks/blame.h"
#include "models/analysis/stacks/call_tree.h"

#include <re2/re2.h>

#include <ranges>
#include <set>

namespace oddnode {
namespace {

/// Ranks in more places than this are a job at work, not a hang.
constexpr std::size_t mostStragglerPlaces = 5;
constexpr std::size_t mostEvidence = 16;

/// The tasks that are at one point of the program, whatever the libraries below it are doing.
struct Place {
    std::vector<Atom> path;
    bool communicates = false;
    Tasks tasks;
};

/// The largest first.
std::vector<Place> placesOf(const Tasks& job) {
    std::map<std::vector<Atom>, Place> byPath;
    for (const Task* task : job) {
        const Stack& stack = task->mainStack();
        const std::size_t first = tellingFrame(stack);
        std::vector<Atom> path;
        const std::size_t last =
            std::clamp(entryFrame(stack).value_or(stack.frames.size() - 1), first, first + deepestCallTree);
        for (std::size_t frame = first; frame <= last; ++frame) {
            path.push_back(comparableName(stack.frames[frame]));
        }
        byPath.try_emplace(path, Place{path, communicationFrame(stack).has_value()})
            .first->second.tasks.push_back(task);
    }
    std::vector<Place> places;
    places.reserve(byPath.size());
    for (auto& [path, place] : byPath) {
        places.push_back(std::move(place));
    }
    std::ranges::stable_sort(places, std::greater<>(),
                             [](const Place& place) { return std::pair(place.communicates, place.tasks.size()); });
    return places;
}

/// "read_boundary at solver.c:11", or "MPI_Allreduce, called by reduce_residual at solver.c:16"
QString describePlace(const Place& place) {
    const Stack& stack = place.tasks.front()->mainStack();
    const bool namesCaller = place.communicates && place.path.size() > 1;
    const Frame& frame = stack.frames[tellingFrame(stack) + (namesCaller ? 1 : 0)];
    return place.path[0].text() + (namesCaller ? ", called by " + place.path[1].text() : QString()) +
           (frame.file.empty() ? QString() : " at " + framePlace(frame));
}

Evidence evidenceOf(const Task& task) {
    return task.evidence(task.threads.front(), tellingFrame(task.mainStack()));
}

Finding describeStraggler(const Incident& incident, const Place& odd, const std::vector<Place>& places) {
    const Place& usual = places.front();
    const bool alone = odd.tasks.size() == 1;
    Finding finding{.kind = FindingKind::KnownFault, .value = describePlace(odd), .usual = describePlace(usual)};
    finding.id = "straggler";
    for (const Atom function : odd.path) {
        finding.id += '/' + function.text();
    }
    finding.title = describeTasks(incident, odd.tasks) + (alone ? " is in " : " are in ") + finding.value + ", while " +
                    describeTasks(incident, usual.tasks) + (usual.tasks.size() == 1 ? " waits in " : " wait in ") +
                    usual.path.front().text();
    for (const Place& place : places | std::views::take(2 * mostStragglerPlaces)) {
        finding.details << describeTasks(incident, place.tasks) + ": " + describePlace(place) + '.';
    }
    finding.meaning = odd.communicates
                          ? "These ranks are in another call than the rest, so each side may be waiting for the other."
                          : "The others cannot go on until these ranks reach the same call.";
    finding.advice = "Take the stacks again in a minute: one sample cannot tell stuck from slow. If nothing has moved, "
                     "find what " +
                     odd.path.front().text() + " is waiting for, and check that node's logs and storage.";
    finding.confidence = odd.communicates || usual.tasks.size() == 1 ? "medium" : "high";
    finding.category = "Processes";
    finding.score = odd.communicates ? weight::knownFault : (weight::knownFault + weight::crash) / 2;
    std::set<NodeId> nodes;
    for (const Task* task : odd.tasks) {
        if (nodes.insert(task->node).second && finding.evidence.size() < mostEvidence) {
            finding.evidence.push_back(evidenceOf(*task));
        }
    }
    finding.nodes.assign(nodes.begin(), nodes.end());
    finding.separates = nodes.size() < incident.nodes.size() || nodes.size() == 1;
    finding.evidence.push_back(evidenceOf(*usual.tasks.front()));
    return finding;
}

/// Those outside communication hold up the rest. If there are none, it is those in another call than most.
std::vector<const Place*> stragglersAmong(const std::vector<Place>& places, std::size_t taskCount) {
    const bool someAreOutside = !places.back().communicates;
    std::vector<const Place*> odd;
    std::size_t oddTasks = 0;
    for (const Place& place : places | std::views::drop(1)) {
        if (!someAreOutside || !place.communicates) {
            odd.push_back(&place);
            oddTasks += place.tasks.size();
        }
    }
    const bool mostWait = someAreOutside ? oddTasks * 2 <= taskCount : oddTasks * 2 < taskCount;
    return places.front().communicates && mostWait && odd.size() <= mostStragglerPlaces ? odd : decltype(odd)();
}

bool isLauncher(const Stack& stack) {
    static const RE2 launcher(
        R"((.*/)?(mpirun|mpiexec(\.hydra)?|orte(d|run)|prte(d|run)?|hydra_pmi_proxy|srun|slurmstepd)(\.c)?)");
    const std::optional<std::size_t> entry = entryFrame(stack);
    return RE2::FullMatch(stack.program.string(), launcher) ||
           (entry && RE2::FullMatch(stack.frames[*entry].file.string(), launcher));
}

} // namespace

std::vector<Finding> stragglerFindings(const Incident& incident) {
    const std::vector<Task> tasks = findTasks(incident, incident.ids());
    std::map<QString, Tasks> jobs;
    for (const Task& task : tasks) {
        if (!isLauncher(task.mainStack())) {
            jobs[task.mainStack().program.text().section('/', -1)].push_back(&task);
        }
    }
    std::vector<Finding> findings;
    for (const auto& [program, job] : jobs) {
        // After a crash, where the survivors stopped says nothing.
        if (std::ranges::any_of(job, [](const Task* task) { return task->mainStack().outcome == Outcome::Crashed; })) {
            continue;
        }
        const std::vector<Place> places = placesOf(job);
        for (const Place* place : stragglersAmong(places, job.size())) {
            findings.push_back(describeStraggler(incident, *place, places));
        }
    }
    return findings;
}

} // namespace oddnode
