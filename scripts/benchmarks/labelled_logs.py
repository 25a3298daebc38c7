"""Logs whose true templates are known, because each line is made from one.

The five families imitate the kinds of log that log parsers are usually measured on. The wording is made up. Many
variable parts have no digit: user names that are also words, host names, groups, paths and lists.
"""

import random
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

USERS = "root admin test backup guest oracle postgres amara bjorn chen dmitri efua git nagios support user7 u1042".split()
HOSTS = "atlas borealis login-a gateway cn041 cn112 gpu07 mds1 oss12 relay.example.org mail.lab.example.net".split()
GROUPS = "physics climate genomics visitors cryoem staff".split()
FOLDERS = "home scratch opt data apps results build input run_04 lib tmp".split()

FIELDS: dict[str, Callable[[random.Random], str]] = {
    "n": lambda rng: str(rng.randrange(10 ** rng.randint(1, 5))),
    "real": lambda rng: f"{rng.uniform(-2, 90):.{rng.randint(1, 5)}f}",
    "hex": lambda rng: f"0x{rng.getrandbits(32):08x}",
    "word": lambda rng: f"{rng.getrandbits(32):08x}",
    "ip": lambda rng: f"192.0.2.{rng.randrange(255)}",
    "mac": lambda rng: ":".join(f"{rng.randrange(256):02x}" for _ in range(6)),
    "size": lambda rng: f"{rng.uniform(1, 900):.1f} {rng.choice(['KB', 'MB', 'GB'])}",
    "user": lambda rng: rng.choice(USERS),
    "host": lambda rng: rng.choice(HOSTS),
    "group": lambda rng: rng.choice(GROUPS),
    "letter": lambda rng: rng.choice("abcde"),
    "path": lambda rng: "/" + "/".join(rng.choices(FOLDERS, k=rng.randint(1, 4))),
    "nodes": lambda rng: " ".join(f"cn{rng.randrange(999)}" for _ in range(rng.choice([1, 2, 9, 120]))),
    "date": lambda rng: f"{datetime(2025, 1, 1) + timedelta(hours=rng.randrange(8000)):%a %b %d %H:%M:%S} "
    + f"{rng.choice(['CET', 'CEST'])} 2025",
    "task": lambda rng: f"task_{rng.randrange(10**9)}_{rng.choice('mr')}_{rng.randrange(999):04}",
}

# Each entry is "header fields|message".
SSH = """
sshd[{n}]:|Failed password for {user} from {ip} port {n} ssh2
sshd[{n}]:|Failed password for invalid user {user} from {ip} port {n} ssh2
sshd[{n}]:|Accepted publickey for {user} from {ip} port {n} ssh2
sshd[{n}]:|Accepted password for {user} from {ip} port {n} ssh2
sshd[{n}]:|Invalid user {user} from {ip} port {n}
sshd[{n}]:|Disconnected from authenticating user {user} {ip} port {n} [preauth]
sshd[{n}]:|Connection reset by {ip} port {n} [preauth]
sshd[{n}]:|Connection closed by {ip} port {n} [preauth]
sshd[{n}]:|pam_sss(sshd:auth): authentication success; uid={n} rhost={host} user={user}
sshd[{n}]:|pam_sss(sshd:account): Access denied for user {user}: {n} (Permission denied)
sshd[{n}]:|pam_access(sshd:account): access denied for user `{user}' from `{host}'
sshd[{n}]:|Address {ip} maps to {host}, but this does not map back to the address
sshd[{n}]:|User {user} not allowed because group {group} is listed in DenyGroups
sshd[{n}]:|Authentication refused: bad ownership or modes for directory {path}
sshd[{n}]:|Timeout before authentication for {ip} port {n}
sshd[{n}]:|error: maximum authentication attempts exceeded for {user} from {ip} port {n} ssh2 [preauth]
"""
SYSTEM = """
systemd-logind[{n}]:|New session {n} of user {user}.
systemd-logind[{n}]:|Removed session {n}.
sudo[{n}]:|{user} : TTY=pts/{n} ; PWD={path} ; USER={user} ; COMMAND={path}
CROND[{n}]:|({user}) CMD ({path} {letter})
automount[{n}]:|mounted {path} from {host}
automount[{n}]:|expired {path}
rpc.mountd[{n}]:|authenticated mount request from {host}:{n} for {path} ({path})
rpc.mountd[{n}]:|authenticated unmount request from {host}:{n} for {path} ({path})
vsftpd[{n}]:|transfer by {user} ended at {date}
kernel:|eth{n}: link is up at {n} Mbps
kernel:|eth{n}: link is down
kernel:|nfs: server {host} not responding, still trying
kernel:|nfs: server {host} OK
kernel:|EXT4-fs (sda{n}): mounted filesystem with ordered data mode
useradd[{n}]:|add '{user}' to group '{group}'
quotad[{n}]:|{user} is over the soft limit on {path} by {size}
smartd[{n}]:|Device: {path}, temperature is now {n} Celsius
rsyslogd:|rsyslogd was HUPed
"""
CLUSTER = """
chronyd[{n}]:|Selected source {ip}
chronyd[{n}]:|System clock wrong by {real} seconds
dhcpd:|DHCPDISCOVER from {mac} via ib{n}
dhcpd:|DHCPOFFER on {ip} to {mac} ({host}) via ib{n}
dhcpd:|DHCPACK on {ip} to {mac} ({host}) via ib{n}
collectd[{n}]:|no reply from source [{group}] in {n} ms
collectd[{n}]:|cannot resolve these sources: {nodes}
opensm[{n}]:|Entering MASTER state
opensm[{n}]:|Entering STANDBY state
opensm[{n}]:|port {hex} on {host} went from ACTIVE to DOWN
slurmctld[{n}]:|sched: Allocate JobId={n} NodeList={host} #CPUs={n} Partition={group}
slurmctld[{n}]:|job {n} of {user} exceeds the limit of account {group}
slurmctld[{n}]:|Node {host} now responding
slurmctld[{n}]:|error: Nodes {host} not responding
postfix/smtp[{n}]:|{word}: to=<{user}@example.org>, relay={host}, delay={real}, status=sent
postfix/smtp[{n}]:|{word}: to=<{user}@example.org>, relay={host}, delay={real}, status=deferred
kernel:|Lustre: {group}-OST{n}: Connection restored to {ip}@o2ib
kernel:|LustreError: {n}:0:(client.c:{n}:expire_request()) request x{n} timed out after {n}s
"""
MACHINE = """
R{n}-N{n} CORE INFO|cache line parity fault corrected
R{n}-N{n} CORE INFO|writing core.{n}
R{n}-N{n} CORE INFO|{n} unaligned vector loads
R{n}-N{n} CORE INFO|{n} unaligned scalar loads
R{n}-N{n} CORE INFO|pc {word} lr {word}
R{n}-N{n} MEMORY INFO|{n} soft fault(s) scrubbed on rank {n}, lane {n}
R{n}-N{n} MEMORY INFO|{n} soft fault(s) scrubbed on rank {n}, lane {n} within {n} seconds
R{n}-N{n} CORE FATAL|data page fault
R{n}-N{n} CORE FATAL|instruction page fault
R{n}-N{n} CORE FATAL|faulting address: {hex}
R{n}-N{n} CORE FATAL|trap on divide.................{n}
R{n}-N{n} CORE FATAL|trap on overflow...............{n}
R{n}-N{n} JOB FATAL|launcher: cannot load {path}: Exec format error
R{n}-N{n} JOB FATAL|launcher: cannot load {path}: Permission denied
R{n}-N{n} JOB FATAL|launcher: chdir({path}) for {user} failed: No such file or directory
R{n}-N{n} LINK WARNING|mesh receiver {n} lost sync {n} time(s) (reg {hex})
R{n}-N{n} BOARD INFO|controller {mac} ip={ip} was last seen {date}
R{n}-N{n} BOARD ERROR|fan module is not fully functional
"""
BATCH = """
INFO [main] org.example.Master:|{task} moved from NEW to QUEUED
INFO [main] org.example.Master:|{task} moved from QUEUED to RUNNING
INFO [main] org.example.Master:|{task} moved from RUNNING to FAILED
INFO [handler {n}] org.example.Listener:|Progress of {task} is {real}
INFO [allocator] org.example.Allocator:|Spare capacity is <memory:{n}, cores:{n}>
INFO [allocator] org.example.Allocator:|Placed {task} on {host}
INFO [allocator] org.example.Racks:|Resolved {host} to {path}
INFO [main] org.example.Security:|Granting view rights to: {user}
INFO [main] org.example.Security:|Granting modify rights to: {user}
INFO [main] org.example.Queues:|User {user} submitted {task} to queue {group}
INFO [store] org.example.Blocks:|Block part_{n} kept in memory (about {size}, {size} free)
INFO [store] org.example.Files:|Deleting directory {path}
WARN [renewer] org.example.Client:|Lease of {user} not renewed for {n} seconds. Will retry
WARN [renewer] org.example.Client:|Retrying {host}:{n}, attempt {n} of {n}
ERROR [allocator] org.example.Allocator:|Lost contact with the coordinator
ERROR [worker {n}] org.example.Runner:|{task} ended with java.io.FileNotFoundException: {path}
"""
SYSLOG_HEADER = "%b %d %H:%M:%S head1"
FAMILIES = {
    "ssh": (SYSLOG_HEADER, SSH),
    "system": (SYSLOG_HEADER, SYSTEM),
    "cluster": (SYSLOG_HEADER, CLUSTER),
    "machine": ("%Y-%m-%d-%H.%M.%S.%f", MACHINE),
    "batch": ("%Y-%m-%d %H:%M:%S,123", BATCH),
}


def fill(template: str, rng: random.Random) -> str:
    return re.sub(r"\{(\w+)\}", lambda field: FIELDS[field[1]](rng), template)


def records(templates: str, count: int, rng: random.Random) -> Iterator[tuple[int, str, str]]:
    """The template's number, the header fields and the message. A few templates make most lines, as in real logs."""
    entries = [entry.split("|") for entry in templates.strip().splitlines()]
    weights = [1 / rank**1.3 for rank in range(1, len(entries) + 1)]
    rng.shuffle(weights)
    for number in rng.choices(range(len(entries)), weights, k=count):
        yield number, fill(entries[number][0], rng), fill(entries[number][1], rng)
