#include "parsers/elf/dwarf/call_sites.h"

namespace oddnode::elf {

namespace {

constexpr int deepestScope = 200;

Address returnAddressOf(const Die& site) {
    Dwarf_Addr address = 0;
    if (auto attribute = site.attribute(site.hasOwn(DW_AT_call_return_pc) ? DW_AT_call_return_pc : DW_AT_low_pc)) {
        dwarf_formaddr(&*attribute, &address);
    }
    return address;
}

void addCallSites(const Die& scope, std::vector<CallSite>& sites, int depth) {
    for (const Die& child : scope.children()) {
        const int tag = child.tag();
        if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
            sites.push_back({child, returnAddressOf(child),
                             child.hasOwn(DW_AT_call_tail_call) || child.hasOwn(DW_AT_GNU_tail_call)});
        } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) && depth < deepestScope) {
            addCallSites(child, sites, depth + 1);
        }
    }
}

} // namespace

Die CallSite::callee() const {
    return die.reference(die.hasOwn(DW_AT_call_origin) ? DW_AT_call_origin : DW_AT_abstract_origin);
}

bool CallSite::calls(const Die& function) const {
    const std::string_view name = linkageNameOf(callee());
    return !name.empty() && name == linkageNameOf(function);
}

std::vector<CallSite> callSitesOf(const Die& function) {
    std::vector<CallSite> sites;
    addCallSites(function, sites, 0);
    return sites;
}

std::string_view linkageNameOf(const Die& function) {
    const std::string_view name = function.string(DW_AT_linkage_name);
    return name.empty() ? function.name() : name;
}

} // namespace oddnode::elf
