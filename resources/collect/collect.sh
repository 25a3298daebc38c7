#!/bin/sh
# Gathers one Linux node's state for oddnode. It changes nothing, needs no root, and writes only to a private temporary
# folder, which it removes, and to --out.
#
#   --out DIR          write DIR/HOST/..., which oddnode opens; without it, print the reply that `oddnode collect` reads
#   --since SECONDS    take logs and cores since this Unix time (default: the last day)
#   --item-timeout N   give up on a command after N seconds (default 20; ten times that for stacks and cores)
#   --process NAME     add this process's arguments, environment, limits and mapped files; may be repeated
#   --file PATH        add this file, such as a daemon's settings; may be repeated
#   --log PATH         add this log, from --since on; may be repeated
#   --core-dir DIR     also look for cores here; may be repeated
#   --core-stacks      reduce the three newest cores to stacks
#   --fetch-core PATH  add this core, or the "newest", with the program and libraries that it mapped
#   --live-stacks      add the stacks of every process named by --process, which pauses each briefly
#
# ODDNODE_PATH names folders to search for tools before the system's.
#
# Functions are handed to `batch` and `item` by name, which shellcheck cannot follow.
# shellcheck disable=SC2317,SC2329

# ---- What is taken: item AREA FILE COMMAND... ----

list_processes() {
    item process ps.txt process_forest
}

system_items() {
    item kernel uname.txt uname -a
    item kernel cmdline.txt cat /proc/cmdline
    item time boot-time.txt grep btime /proc/stat
    item os os-release.txt cat /etc/os-release
    item cpu lscpu.txt lscpu
    item memory meminfo.txt cat /proc/meminfo
    item module lsmod.txt lsmod
    item sysctl sysctl.txt tolerant sysctl -a
    item env env.txt environment_of $$
    item limit limits.txt cat /proc/$$/limits
    item mount mount.txt mount
    item disk df.txt tolerant df -Pkl
    item unit services.txt systemctl list-units --all --type=service,mount --plain --full --no-pager
    item package packages.txt packages
    item net ip-addr.txt ip addr
    item time chronyc.txt chronyc -n tracking
}

hardware_items() {
    item gpu nvidia-smi.txt nvidia-smi
    item gpu nvidia-smi-q.txt nvidia-smi -q
    item gpu nvidia-smi-topo.txt nvidia-smi topo -m
    item gpu nvidia-driver.txt cat /proc/driver/nvidia/version
    item gpu rocm-smi.txt rocm-smi
    item ib ibstat.txt ibstat
    item ib ibv_devinfo.txt ibv_devinfo
    item ib perfquery.txt perfquery
    item pci lspci.txt lspci
    item dmi dmidecode.txt dmidecode
    item sel ipmitool-sel.txt ipmitool sel elist
}

cluster_items() {
    slurm_conf=${SLURM_CONF:-/etc/slurm/slurm.conf}
    [ -e "$slurm_conf" ] || [ ! -e /run/slurm/conf/slurm.conf ] || slurm_conf=/run/slurm/conf/slurm.conf
    item scheduler scontrol-node.txt slurm_node
    item scheduler bhosts.txt bhosts -w "$host"
    item scheduler lshosts.txt lshosts -w "$host"
    item scheduler pbsnodes.txt pbsnodes "$host"
    item mpi ompi_info.txt ompi_info
    item config slurm.conf masked "$slurm_conf"
    item config lsf.conf masked "${LSF_ENVDIR:-/etc}/lsf.conf"
    for path in $files; do
        item config "files$path" masked "$path"
    done
}

log_items() {
    item log system.log system_log
    item log slurmd.log first_log /var/log/slurm/slurmd.log /var/log/slurmd.log /var/log/slurm-llnl/slurmd.log
    for path in $logs; do
        item log "logs$path" first_log "$path"
    done
    item core cores.txt list_cores
}

# One item for each network mount, so that the manifest names the one that hangs.
mount_items() {
    for path in $(printf '%s\n' "$mounts" |
        sed -nE 's/^.* on (\/.*) type (nfs4?|cifs|smb3|lustre|gpfs|beegfs|ceph|panfs|wekafs|fuse\.[^ ]*) .*/\1/p' |
        sort -u | head -n 200); do
        item disk "df$path.txt" df -Pk "$path"
    done
}

process_items() {
    for name in $processes; do
        pid=$(pids_of "$name" | head -n 1)
        if [ -z "$pid" ]; then
            item process "process/$name" absent "no process is named $name"
            continue
        fi
        item process "process/$name/cmdline" cat "/proc/$pid/cmdline"
        item process "process/$name/environ" environment_of "$pid"
        item process "process/$name/limits" cat "/proc/$pid/limits"
        item process "process/$name/maps" cat "/proc/$pid/maps"
    done
}

live_stack_items() {
    for name in $processes; do
        for pid in $(pids_of "$name" | head -n 256); do
            item stack "stacks/$name.$pid.txt" live_stacks "$pid"
        done
    done
}

core_stack_items() {
    for core in $(recent_cores | head -n 3); do
        item stack "stacks/${core##*/}.txt" core_stacks "$core"
    done
}

fetch_items() {
    core=$fetch_core
    [ "$core" != newest ] || core=$(recent_cores | head -n 1)
    if [ -z "$core" ]; then
        item core cores/newest absent "no recent core was found"
        return
    fi
    item core "cores/${core##*/}" whole_file "$core"
    for path in $(mapped_files "$(unpacked "$core")"); do
        item core "cores/sysroot$path" whole_file "$path"
    done
}

# ---- How each is read ----

have() { command -v "$1" >/dev/null 2>&1; }

absent() {
    echo "$1" >&2
    return 127
}

# For tools that report failure when one of many things was unreadable.
tolerant() { "$@" || { code=$? && [ -s "$slot.out" ] || return "$code"; }; }

# Where Slurm is installed but not set up, scontrol would search DNS for a controller.
slurm_node() {
    if [ -e "$slurm_conf" ] || [ -n "$(pids_of slurmd)" ]; then
        scontrol show node "${SLURMD_NODENAME:-$host}"
    else
        absent "this is not a Slurm node"
    fi
}

# Without this script and `oddnode collect` and what they started, which are no part of the node's state.
process_forest() {
    # A session that prints the reply was opened only for that.
    if [ -n "$out" ]; then set -- -e; else set -- -N -s "$(sed 's/.*) //' /proc/$$/stat | cut -d ' ' -f 4)"; fi
    ps "$@" -ww --forest -o user:32,pid,ppid,pcpu,pmem,vsz,rss,stat,start_time,time,args >"$slot.all" &&
        awk -v self=$$ '$2 == self || $3 in ours || /:[0-9][0-9] [ |\\_]*([^ ]*\/)?oddnode collect / {
            ours[$2]; next
        } 1' "$slot.all"
}

packages() {
    if [ -s /var/lib/dpkg/status ]; then COLUMNS=400 dpkg -l; else rpm -qa; fi
}

# Hides values whose names suggest a secret, also inside a value, and passwords in URLs.
mask() {
    awk '{
        gsub(/:\/\/[^\/@ ]+@/, "://<masked>@")
        rest = $0; kept = ""
        while (match(rest, /[A-Za-z0-9_.-]+"?[ \t]*[=:]/)) {
            name = toupper(substr(rest, RSTART, RLENGTH))
            kept = kept substr(rest, 1, RSTART + RLENGTH - 1); rest = substr(rest, RSTART + RLENGTH)
            if (name ~ /PASS|SECRET|TOKEN|CREDENTIAL|PRIVATE|COOKIE|JWT|AUTH([^A-Z]|ORIZ)|_PWD|(^|[_.-]|API|ACCESS)KEY/ &&
                name !~ /TOKENIZER|BYPASS|PRIVATEDATA|AUTH_SOCK|LSF_AUTH/) rest = "<masked>"
        }
        print kept rest
    }'
}

masked() { head -c 0 "$1" && tail -c 16000000 "$1" | mask; }

environment_of() { head -c 1 "/proc/$1/environ" >/dev/null && tr '\n\0' ' \n' <"/proc/$1/environ" | mask; }

# PID PARENT START NAME of each live process, from the one file of a process that never blocks.
process_table() {
    find /proc -maxdepth 1 -name '[0-9]*' -printf '%p/stat\n' 2>/dev/null | xargs cat 2>/dev/null | awk '{
        pid = $1; name = $0
        sub(/^[0-9]+ \(/, "", name); sub(/\) [^)]*$/, "", name); sub(/.*\) /, "")
        if ($1 != "Z") print pid, $2, $20, name
    }'
}

# Oldest first. The kernel keeps 15 characters of a name.
pids_of() {
    process_table | awk -v name="$1" 'NF == 4 && $4 == substr(name, 1, 15)' | sort -n -k 3,3 -k 1,1 | cut -d ' ' -f 1
}

# Drops the lines before the first one since --since. A syslog time has no year, so one after today is last year's.
# A log whose times have neither form is kept whole.
recent() {
    awk -v since="$(date -d "@$since" +%Y-%m-%dT%H:%M:%S)" -v year="$(date +%Y)" -v today="$(date +%m-%d)" '
        !found && match($0, /^\[?[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9][T ]/) {
            timed = 1; found = substr($0, RLENGTH - 10, 10) "T" substr($0, RLENGTH + 1, 8) >= since
        }
        !found && /^[A-Z][a-z][a-z] [ 0-9]?[0-9] [0-9][0-9]:/ {
            day = sprintf("%02d-%02d", (index("JanFebMarAprMayJunJulAugSepOctNovDec", $1) + 2) / 3, $2)
            timed = 1; found = (year - (day > today)) "-" day "T" $3 >= since
        }
        found || !timed' | tail -n 200000
}

first_log() {
    for path; do
        if [ -e "$path" ]; then
            head -c 0 "$path" && tail -c 50000000 "$path" | recent
            return
        fi
    done
    absent "there is no $1"
}

# The journal, or else syslog, or else the kernel's buffer: each holds what the next does.
system_log() {
    if [ -n "$(journalctl -q --system -n 1 2>/dev/null)" ]; then
        journalctl -q --system --no-pager -o short-iso-precise --since "@$since" -n 200000
    elif ! first_log /var/log/messages /var/log/syslog 2>/dev/null; then
        # In syslog's layout, so that it lines up with the nodes that have one.
        dmesg >/dev/null && dmesg --time-format iso | awk -v host="$host" '/^[0-9]/ { sub(/ /, " " host " kernel: ") } 1' | recent
    fi
}

# Newest first.
recent_cores() {
    pattern=$(cat /proc/sys/kernel/core_pattern)
    case $pattern in /*/*) folder=${pattern%%\%*} && folder=${folder%/*} ;; *) folder= ;; esac
    for place in /var/lib/systemd/coredump /var/lib/apport/coredump /var/spool/abrt /var/crash $folder $core_dirs; do
        find -H "$place" -maxdepth 2 -type f \( -name core -o -name 'core[._-]*' -o -name '*.core' -o -name coredump \) \
            -newermt "@$since" -printf '%T@ %p\n' 2>/dev/null
    done | sort -rn | uniq | cut -d ' ' -f 2-
}

list_cores() {
    for core in $(recent_cores | head -n 1000); do
        ls -l --time-style=long-iso "$core"
    done
}

# Prints the path of the core itself, or of an uncompressed copy.
unpacked() {
    case $1 in
    *.zst) tool=zstd ;;
    *.lz4) tool=lz4 ;;
    *.xz) tool=xz ;;
    *.gz) tool=gzip ;;
    *) echo "$1" && return ;;
    esac
    copy=$(mktemp "$spool/core.XXXXXX") && "$tool" -dc <"$1" >"$copy" && echo "$copy"
}

word_at() { od -An -tu8 -j "$2" -N 8 "$1" | tr -d ' '; }

# The ELF files named in the notes, which are a 64-bit core's first segment. The program comes first.
mapped_files() {
    header=$(word_at "$1" 32)
    [ "${#header}" -ge 1 ] && [ "${#header}" -le 12 ] || return 1
    tail -c "+$(($(word_at "$1" $((header + 8))) + 1))" "$1" | head -c "$(word_at "$1" $((header + 32)))" |
        tr '\0' '\n' | grep -a '^/' | awk '!seen[$0]++' | while read -r path; do
        if [ -f "$path" ] && [ "$(od -An -tx1 -N 4 "$path" | tr -d ' ')" = 7f454c46 ]; then echo "$path"; fi
    done
}

gdb_stacks() { gdb -nx -batch -iex 'set auto-load off' -ex 'thread apply all bt 256' "$@"; }

core_stacks() {
    head -c 0 "$1" && core=$(unpacked "$1") || return
    if have oddnode; then
        oddnode inspect "$core"
    elif have gdb; then
        gdb_stacks "$(mapped_files "$core" | head -n 1)" "$core"
    elif have eu-stack; then
        tolerant eu-stack -i -m -s -n 256 "--core=$core"
    else
        absent "none of oddnode, gdb and eu-stack is installed"
    fi
}

live_stacks() {
    if have eu-stack; then
        eu-stack -i -m -s -n 256 -p "$1"
    elif have gdb; then
        gdb_stacks -p "$1"
    else
        absent "neither eu-stack nor gdb is installed"
        return
    fi
    grep -q '^#0' "$slot.out"
}

# Sends a large file from where it lies.
whole_file() { head -c 1 "$1" >/dev/null && [ -f "$1" ] && ln -sf "$1" "$slot.out"; }

# ---- Running items ----

# Starts a command in the background. Only for use inside a batch.
item() {
    count=$((count + 1))
    slot=$work/batch/$count
    printf '%s\n' "$1" "$2" >"$slot.item"
    shift 2
    {
        "$@" >"$slot.out" 2>"$slot.err"
        echo $? >"$slot.code"
    } &
}

kill_tree() {
    kill -STOP "$1" || return
    for child in $(process_table | awk -v parent="$1" '$2 == parent { print $1 }'); do
        (kill_tree "$child")
    done
    kill -KILL "$1"
}

# batch SECONDS FUNCTION: runs the function's items side by side, and delivers each. It never waits for one that has
# timed out, because a process stuck in a driver or on a dead mount does not die when killed.
batch() {
    mkdir "$work/batch" || exit 1
    sleep "$1" >/dev/null 2>&1 &
    timer=$!
    (
        count=1000
        "$2"
        : >"$work/batch/started"
        wait
        kill -KILL "$timer"
    ) </dev/null >/dev/null 2>&1 &
    runner=$!
    if wait "$timer" 2>/dev/null; then kill_tree "$runner" 2>/dev/null; fi
    timer='' runner=''

    for entry in $(find "$work/batch" -name '*.item' | sort); do
        deliver "${entry%.item}" "$1"
    done
    [ -e "$work/batch/started" ] || record "$2" '' timed-out "not started within $1 s"
    rm -rf "$work/batch"
}

deliver() {
    { read -r area && read -r file; } <"$1.item"
    if [ ! -s "$1.code" ]; then
        record "$file" "$area" timed-out "no answer within $2 s"
        return
    fi
    read -r code <"$1.code"
    if [ "$code" = 0 ]; then
        if send "$file" <"$1.out"; then record "$file" "$area" collected ''; else record "$file" "$area" failed 'not sent'; fi
        return
    fi
    detail=$(grep -ah . "$1.err" "$1.out" 2>/dev/null | head -n 1 | cut -c 1-200 | tr -c '[:print:]\n' ' ')
    case $code:$detail in
    127:*'not found') status=absent detail="${detail%:*}" && detail="${detail##*: } is not installed" ;;
    126:* | *[Pp]ermission* | *'not permitted'* | *'denied'*) status=denied ;;
    127:* | *'No such file'* | *'not been booted with systemd'*) status=absent ;;
    *)
        status=failed
        # What a failing tool prints is evidence too, such as nvidia-smi's word on a lost GPU.
        [ ! -s "$1.out" ] || send "$file" <"$1.out"
        ;;
    esac
    record "$file" "$area" "$status" "${detail:-exit status $code}"
}

send() {
    if [ -n "$out" ]; then
        mkdir -p "$(dirname "$out/$1")" && cat >"$out/$1"
    else
        printf '>file %s\n' "$1" && base64 -w 960
    fi
}

record() {
    if [ -n "$out" ]; then
        printf '%s\t%s\t%s\t%s\n' "$@" >>"$out/oddnode-collection.tsv"
    else
        printf '>item %s\t%s\t%s\t%s\n' "$@"
    fi
}

clean_up() {
    for job in $timer $runner; do kill_tree "$job" 2>/dev/null; done
    rm -rf "$work" "$spool"
}

die() {
    echo "collect.sh: $1" >&2
    exit 2
}

read_options() {
    out='' since=$(($(date +%s) - 86400)) limit=20 processes='' files='' logs=''
    core_dirs='' fetch_core='' reduce='' pause=''
    while [ $# -gt 0 ]; do
        case $1:$# in
        --core-stacks:*) reduce=yes ;;
        --live-stacks:*) pause=yes ;;
        *:1) die "$1 is no option, or lacks its value" ;;
        --out:*) out=$2 && shift ;;
        --since:*) since=$2 && shift ;;
        --item-timeout:*) limit=$2 && shift ;;
        --process:*) processes=$processes$IFS$2 && shift ;;
        --file:*) files=$files$IFS$2 && shift ;;
        --log:*) logs=$logs$IFS$2 && shift ;;
        --core-dir:*) core_dirs=$core_dirs$IFS$2 && shift ;;
        --fetch-core:*) fetch_core=$2 && shift ;;
        *) die "$1 is no option" ;;
        esac
        shift
    done
    case $since$limit in *[!0-9]*) die "--since and --item-timeout take whole seconds" ;; esac
}

main() {
    # Lists hold one entry a line, and nothing in them is a pattern.
    IFS='
'
    set -f
    # The system's folders come first, because the rest of PATH may lie on a mount that hangs.
    PATH=${ODDNODE_PATH:+$ODDNODE_PATH:}/usr/sbin:/usr/bin:/sbin:/bin:/usr/local/bin:$PATH:/opt/rocm/bin
    export PATH LC_ALL=C DEBUGINFOD_URLS=
    umask 077
    read_options "$@"
    host=$(uname -n) && host=${host%%.*}

    if [ -n "$out" ]; then
        mkdir -p "$out" && out=$(cd "$out" && pwd)/$host
        mkdir "$out" || die "cannot make $out; an earlier collection is never overwritten"
        printf 'oddnode-collection\t1\n' >"$out/oddnode-collection.tsv"
    else
        printf '\n>oddnode-reply 1\n'
    fi

    cd / || exit 1
    work='' spool='' timer='' runner=''
    trap clean_up EXIT
    trap 'exit 1' HUP INT PIPE TERM
    # Memory first, because a full disk is one of the faults to be found.
    work=$(mktemp -d /dev/shm/oddnode.XXXXXX 2>/dev/null || mktemp -d) || die "no temporary folder can be made"
    [ -z "$reduce$fetch_core" ] || spool=$(mktemp -d "${TMPDIR:-/var/tmp}/oddnode.XXXXXX") || exit 1
    mounts=$(timeout 5 mount 2>/dev/null)

    for items in list_processes process_items system_items hardware_items cluster_items log_items mount_items; do
        batch "$limit" "$items"
    done
    [ -z "$pause" ] || batch $((limit * 10)) live_stack_items
    [ -z "$reduce" ] || batch $((limit * 10)) core_stack_items
    [ -z "$fetch_core" ] || batch $((limit * 10)) fetch_items
    record node '' collected "$(date -u +%Y-%m-%dT%H:%M:%SZ)"
}

main "$@"
