#include "parsers/formats/shapes/rows.h"

#include <algorithm>

namespace oddnode::formats {
namespace {

/// Mounted for a login, a job or a container, and gone after it.
bool isTransient(Text point) {
    return isOneOf(point, "/run/user/* /run/netns/* /run/docker/* /run/containerd/* /run/credentials/* /run/snapd/ns* "
                          "/var/lib/docker/* /var/lib/kubelet/* /var/lib/containers/* /proc/sys/fs/binfmt_misc "
                          "/sys/kernel/debug/tracing");
}

struct Mount {
    Text source;
    Text point;
    Text type;
    Text options;
};

std::optional<Mount> mountRow(Text text) {
    const std::size_t on = text.find(" on /");
    const std::size_t type = on == nowhere ? nowhere : text.find(" type ", on);
    if (type != nowhere) {
        Text rest = text.substr(type + 6);
        const Mount mount{text.substr(0, on), text.substr(on + 4, type - on - 4), takeWord(rest),
                          before(after(rest, "("), ")")};
        return isOneOf(before(mount.options, ","), "rw ro") && contains(rest, ")") ? std::optional(mount)
                                                                                   : std::nullopt;
    }
    if (!text.ends_with(" 0 0")) {
        return std::nullopt;
    }
    const Mount mount{takeWord(text), takeWord(text), takeWord(text), takeWord(text)};
    const bool isRow = mount.point.starts_with('/') && isOneOf(before(mount.options, ","), "rw ro") && text == " 0 0";
    return isRow ? std::optional(mount) : std::nullopt;
}

std::string sharedOptions(const Mount& mount) {
    Words options = split(mount.options, ',');
    std::erase_if(options, [&mount](Text option) {
        const Text name = before(option, "=");
        return isOneOf(name,
                       "clientaddr addr mountaddr mountport fd pgrp pipe_ino nr_inodes lowerdir upperdir workdir") ||
               (name == "size" && isOneOf(mount.point, "/dev /run /sys/*"));
    });
    // The default size of a tmpfs is a share of the memory, which differs a little between like nodes.
    std::string rounded;
    for (Text& option : options) {
        if (const double size = leadingNumber(after(option, "size=")); option.starts_with("size=") && size > 100000) {
            const double step = std::pow(10, std::floor(std::log10(size)) - 1);
            rounded = concat({"size=", numberText(std::round(size / step) * step), "k"});
            option = rounded;
            break;
        }
    }
    return join(options, ",");
}

struct Disk {
    Text size;
    Text percent;
    Text point;
};

/// Reads from the right, since a long device name moves the numbers to a line of their own.
std::optional<Disk> diskRow(Text text) {
    const std::size_t slash = text.find(" /", std::min(text.find("% "), text.find(" - ")));
    if (slash == nowhere) {
        return splitWords(text).size() == 1 && contains(text, "/") ? std::optional(Disk()) : std::nullopt;
    }
    const Words words = splitWords(text.substr(0, slash));
    if (words.size() < 4 || !isOneOf(words.back(), "*% -")) {
        return std::nullopt;
    }
    return Disk{words[words.size() - 4], words.back(), text.substr(slash + 1)};
}

} // namespace

std::size_t readMount(const Input& input, Output& output) {
    // fstab has the shape of /proc/mounts, and a process may see other mounts than its node.
    if (!input.isChosen &&
        (input.origin.isSettings || contains(input.origin.role, "fstab") || !input.origin.processPrefix.empty())) {
        return 0;
    }
    const auto rows = readRows(input, 0, mountRow);
    bool hasRoot = false;
    for (const auto& [mount, line] : rows.all) {
        const std::string point = contains(mount.point, "\\040")
                                      ? toQString(mount.point).replace("\\040", " ").toStdString()
                                      : concat({mount.point});
        const std::string key = "mount/" + point;
        hasRoot = hasRoot || point == "/";
        if (isTransient(point)) {
            output.add({key, "mount " + point, mount.type, line, Kind::Identity});
            continue;
        }
        // Disks and loop devices are named in the order in which they are found.
        const Kind source =
            isOneOf(mount.source, "/dev/sd* /dev/nvme* /dev/loop* /dev/dm-*") ? Kind::Identity : Kind::Plain;
        output.add({key, "mount " + point, mount.type, line, Kind::Plain, "mount", {}, Repeat::KeepLast});
        output.add({key + "/source", "source of " + point, mount.source, line, source, {}, {}, Repeat::KeepLast});
        output.add({key + "/options",
                    "mount options of " + point,
                    mount.options,
                    line,
                    Kind::Members,
                    {},
                    sharedOptions(mount),
                    Repeat::KeepLast});
    }
    if (hasRoot && rows.all.size() > 1) {
        addListing(input, output, rows, "mount");
    }
    return rows.end;
}

std::size_t readDf(const Input& input, Output& output) {
    if (!input.first.starts_with("Filesystem") || !input.first.ends_with("Mounted on")) {
        return 0;
    }
    const Words headings = splitWords(input.first);
    const auto blocks = std::ranges::find_if(headings, [](Text heading) { return heading.ends_with("-blocks"); });
    const double unit = blocks == headings.end() ? 1 : bytesOf(*blocks);
    const bool inodes = contains(input.first, "Inodes") && !contains(input.first, "Avail");
    const auto rows =
        readRows(input, 1, [](Text text) { return text.starts_with("df: ") ? std::optional(Disk()) : diskRow(text); });
    for (const auto& [disk, line] : rows.all) {
        if (!disk.percent.ends_with('%') || isTransient(disk.point)) {
            continue;
        }
        const std::string key = concat({"disk/", disk.point});
        output.add({key + (inodes ? "/inodes_used_percent" : "/used_percent"),
                    concat({inodes ? "inode use of " : "disk use of ", disk.point}), disk.percent, line, Kind::Gauge});
        if (!inodes) {
            output.add({key + "/size",
                        concat({"size of ", disk.point}),
                        disk.size,
                        line,
                        Kind::Capacity,
                        {},
                        numberText(std::round(bytesOf(disk.size) * unit))});
        }
    }
    return rows.end;
}

} // namespace oddnode::formats
