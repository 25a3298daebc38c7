#include "parsers/elf/process/tail_calls.h"

namespace oddnode::elf {

namespace {

constexpr std::size_t longestChain = 4;

/// The return addresses of the jumps, outermost first.
using Chain = std::vector<Address>;

class ChainSearch {
public:
    ChainSearch(const AddressSpace& space, Module& module, Die wanted)
        : m_space(&space), m_module(&module), m_wanted(wanted) {}

    Chain onlyChainFrom(const CallSite& site) {
        follow(site);
        return m_found.size() == 1 && m_steps > 0 ? m_found.front() : Chain();
    }

private:
    [[nodiscard]] Die definitionOf(const Die& callee) const {
        if (!callee || !callee.ranges().empty()) {
            return callee;
        }
        const auto address = m_space->addressOf(linkageNameOf(callee), m_module);
        return address ? functionAt(*m_space, *address) : Die();
    }

    void follow(const CallSite& site) {
        if (site.calls(m_wanted)) {
            m_found.push_back(m_chain);
            return;
        }
        if (m_chain.size() == longestChain || --m_steps <= 0) {
            return;
        }
        for (const CallSite& next : callSitesOf(definitionOf(site.callee()))) {
            if (next.isTailCall && next.returnAddress != 0) {
                m_chain.push_back(next.returnAddress + m_module->bias);
                follow(next);
                m_chain.pop_back();
            }
        }
    }

    const AddressSpace* m_space;
    Module* m_module;
    Die m_wanted;
    Chain m_chain;
    std::vector<Chain> m_found;
    int m_steps = 32;
};

const Chain& chainBetween(const AddressSpace& space, const MachineFrame& callee, const MachineFrame& caller,
                          KnownTailCalls& known) {
    const auto [entry, isNew] = known.try_emplace({callee.location(), caller.location()});
    const auto site = isNew ? pendingCall(space, caller) : std::nullopt;
    if (const Die wanted = site ? functionAt(space, callee.location()) : Die(); site && wanted) {
        entry->second = ChainSearch(space, *space.moduleAt(caller.location()), wanted).onlyChainFrom(*site);
    }
    return entry->second;
}

} // namespace

Die functionAt(const AddressSpace& space, Address address) {
    const std::vector<Die>& scopes = space.describe(address).back().scopes;
    return scopes.empty() ? Die() : scopes.front();
}

std::optional<CallSite> pendingCall(const AddressSpace& space, const MachineFrame& frame) {
    const Module* module = space.moduleAt(frame.location());
    if (module == nullptr || frame.interrupted) {
        return std::nullopt;
    }
    const std::vector<CallSite> sites = callSitesOf(functionAt(space, frame.location()));
    const auto found = std::ranges::find(sites, frame.pc - module->bias, &CallSite::returnAddress);
    return found == sites.end() ? std::nullopt : std::optional(*found);
}

std::vector<MachineFrame> withTailCalls(const AddressSpace& space, const std::vector<MachineFrame>& frames,
                                        KnownTailCalls& known) {
    std::vector<MachineFrame> result;
    for (const MachineFrame& frame : frames) {
        const bool adjacent = !result.empty() && result.back().foldedAfter == 0 && !frame.guessed;
        const Chain chain = adjacent ? chainBetween(space, result.back(), frame, known) : Chain();
        for (const Address pc : chain | std::views::reverse) {
            MachineFrame jumped{frame.registers, pc, frame.sp};

            jumped.registers.set(space.machine().pc, pc);
            result.push_back(jumped);
        }
        result.push_back(frame);
    }
    return result;
}

} // namespace oddnode::elf
