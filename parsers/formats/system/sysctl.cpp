#include "parsers/formats/shapes/pairs.h"
#include "parsers/formats/shapes/rows.h"
#include "parsers/formats/system/interfaces.h"

namespace oddnode::formats {
namespace {

/// Counts and secrets that the kernel publishes among its settings, and settings of interfaces that come and go.
constexpr Text alwaysVarying =
    "fs.file-nr fs.inode-nr fs.inode-state fs.dentry-state fs.aio-nr fs.quota.* fs.binfmt_misc.* kernel.hostname "
    "kernel.ns_last_pid kernel.pty.nr kernel.random.boot_id kernel.random.uuid kernel.random.entropy_avail "
    "kernel.sched_domain.* kernel.perf_event_max_sample_rate kernel.hung_task_detect_count kernel.spl.hostid "
    "kernel.spl.kmem.* net.netfilter.nf_conntrack_count net.ipv4.tcp_fastopen_key net.core.netdev_rss_key "
    "*.stable_secret dev.cdrom.info sunrpc.transports fs.nfs.nsm_local_state";
/// The kernel works these out from the amount of memory, which differs a little between like nodes.
constexpr Text followingMemory =
    "fs.file-max fs.epoll.max_user_watches fs.inotify.max_user_watches fs.fanotify.max_user_marks kernel.threads-max "
    "user.max_* vm.min_free_kbytes vm.user_reserve_kbytes vm.admin_reserve_kbytes net.ipv4.tcp_mem net.ipv4.udp_mem "
    "net.sctp.sctp_mem";

/// A complaint of sysctl's own is a row with no name.
std::optional<Pair> sysctlRow(Text text) {
    if (text.starts_with("sysctl: ") || text.starts_with("error: \"")) {
        return Pair{.value = text};
    }
    const Text name = takeWord(text);
    const bool isRow =
        takeWord(text) == "=" && contains(name, ".") &&
        isOneOf(before(name, "."), "net kernel vm fs abi crypto debug dev sunrpc user fscache lnet lustre");
    return isRow ? std::optional(Pair{name, trimmed(text)}) : std::nullopt;
}

Kind kindOf(Text name) {
    const Text interface = after(name, contains(name, ".conf.") ? ".conf." : ".neigh.");
    if (isOneOf(name, alwaysVarying) || isTransientInterface(interface)) {
        return Kind::Identity;
    }
    return isOneOf(name, followingMemory) ? Kind::Capacity : Kind::Plain;
}

} // namespace

std::size_t readSysctl(const Input& input, Output& output) {
    if ((input.origin.isSettings && !input.isChosen) || input.first.starts_with("error") ||
        (input.first.starts_with("sysctl: ") && !contains(input.first, " key "))) {
        return 0;
    }
    const auto rows = readRows(input, 0, sysctlRow);
    std::set<Text> groups;
    bool denied = false;
    for (const auto& [row, line] : rows.all) {
        if (row.name.empty()) {
            denied = denied || contains(row.value, "permission denied");
            continue;
        }
        const Kind kind = kindOf(row.name);
        groups.insert(before(row.name, "."));
        output.add(
            {concat({"sysctl/", row.name}), row.name, row.value, line, kind, kind == Kind::Identity ? "" : "sysctl"});
    }
    // The output is sorted, so a whole one runs from fs to vm.
    if (!denied && groups.contains("fs") && groups.contains("kernel") && groups.contains("vm")) {
        output.addListing(input, "sysctl");
    }
    return rows.end;
}

} // namespace oddnode::formats
