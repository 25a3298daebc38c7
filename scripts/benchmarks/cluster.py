"""Writes a synthetic Slurm GPU cluster: twelve files a node, with everyday noise, drift and a chosen fault.

Usage: cluster.py FOLDER NODES [FAULT]
"""

import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Files = dict[str, str]
Change = Callable[[Files], None]


@dataclass(frozen=True)
class Generation:
    gpu: str
    gpu_mib: int
    watts: int
    memory_kb: int
    link_rate: int


GENERATIONS = [
    Generation("NVIDIA H100 PCIe", 81559, 350, 792_000_000, 400),
    Generation("Tesla V100S-PCIE-32GB", 32768, 250, 196_000_000, 100),
]
PACKAGES = {
    "libc6": "2.35-0ubuntu3.8", "libpmix2": "4.1.2-2", "libucx0": "1.16.0-1", "slurmd": "23.11.6-1", "munge": "0.5.14-6",
    "libhwloc15": "2.7.0-2", "rdma-core": "39.0-1", "nfs-common": "2.6.1-1", "chrony": "4.2-2", "tzdata": "2025a-0",
    "libxml2": "2.9.13-1", "python3": "3.10.6-1", "rsyslog": "8.2112.0-2", "vim": "8.2.3995-1", "sudo": "1.9.9-1",
}
ROUTINE = [
    "slurmd[{pid}]: launch task StepId={n}.0 request from UID:{uid} HOST:10.8.0.{few}",
    "slurmd[{pid}]: task/affinity: job {n} CPU input mask for node: 0x{n:08X}",
    "slurmstepd[{pid}]: done with job {n}",
    "systemd[1]: Started Session {n} of User admin.",
    "telegraf[{pid}]: wrote batch of {n} metrics in {few}ms",
    "CRON[{pid}]: (root) CMD (run-parts /etc/cron.{few})",
]
OCCASIONAL = [
    "sshd[{pid}]: Connection closed by 10.8.0.{few} port {n} [preauth]",
    "systemd[1]: Starting Daily apt download activities...",
    "smartd[{pid}]: Device: /dev/nvme0, self-test log count increased to {few}",
    "kernel: hrtimer: interrupt took {n} ns",
]


def gpu_table(rng: random.Random, kind: Generation) -> str:
    lines = ["index, name, pci.bus_id, driver_version, persistence_mode, compute_mode, power.limit [W], memory.total [MiB], "
             "pcie.link.width.current, ecc.errors.uncorrected.volatile.total, utilization.gpu [%], memory.used [MiB], "
             "power.draw [W], temperature.gpu"]
    for index, bus in enumerate(("21", "41", "A1", "C1")):
        busy = rng.random() < 0.7
        load = (f"{rng.randint(30, 100)} %, {rng.randint(900, kind.gpu_mib)} MiB, {rng.uniform(0.3, 0.98) * kind.watts:.2f} W, "
                f"{round(rng.gauss(64, 5))}" if busy else f"0 %, 4 MiB, {rng.uniform(25, 60):.2f} W, {round(rng.gauss(33, 4))}")
        lines.append(f"{index}, {kind.gpu}, 00000000:{bus}:00.0, 560.35.03, Enabled, Default, {kind.watts}.00 W, "
                     f"{kind.gpu_mib} MiB, 16, 0, {load}")
    return "\n".join(lines)


def process_table(rng: random.Random) -> str:
    rows = [(1, 0, "root", "Ss", "/sbin/init"), (2, 0, "root", "S", "[kthreadd]")]

    def start(parent: int, user: str, state: str, command: str) -> int:
        rows.append((rows[-1][0] + rng.randint(1, 400), parent, user, state, command))
        return rows[-1][0]

    for _ in range(rng.randint(3, 9)):
        start(2, "root", "I", f"[kworker/{rng.randint(0, 95)}:1-events]")
    start(1, "munge", "Sl", "/usr/sbin/munged")
    start(1, "_chrony", "S", "/usr/sbin/chronyd -F 1")
    start(1, "root", "Ss", "/usr/bin/nv-hostengine -n --service-account nvidia-dcgm")
    start(1, "telegraf", "Ssl", "/usr/bin/telegraf -config /etc/telegraf/telegraf.conf")
    start(1, "root", "Ss", "/usr/sbin/slurmd -D -s")
    sshd = start(1, "root", "Ss", "/usr/sbin/sshd -D")
    if rng.random() < 0.1:
        start(start(sshd, "root", "Ss", "sshd: admin [priv]"), "admin", "Ss+", "-bash")
    for _ in range(rng.randint(0, 3)):
        step = start(1, "root", "Sl", f"slurmstepd: [{rng.randint(10**5, 10**6)}.batch]")
        start(step, f"user{rng.randint(1, 50)}", "Rl", f"./solver{rng.randint(1, 9)} --steps {rng.randint(1, 999)}")
    return "    PID    PPID USER     STAT COMMAND\n" + "\n".join(
        f"{pid:>7} {parent:>7} {user:<8} {state:<4} {command}" for pid, parent, user, state, command in rows)


def syslog(rng: random.Random, host: str) -> str:
    texts = rng.choices(ROUTINE, k=rng.randint(220, 360)) + [text for text in OCCASIONAL if rng.random() < 0.2]
    rng.shuffle(texts)
    return "\n".join(
        f"Oct 14 {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02} {host} "
        + text.format(pid=rng.randint(700, 10**6), n=rng.randint(1000, 65000), uid=rng.randint(2000, 2050), few=rng.randint(1, 9))
        for second, text in zip(sorted(rng.sample(range(36000), len(texts))), texts))


def healthy_node(rng: random.Random, host: str, number: int, kind: Generation) -> Files:
    memory = kind.memory_kb + 4 * rng.randint(0, 300)
    available = int(memory * rng.uniform(0.15, 0.98))
    used = rng.randint(2, 60)
    return {
        "gpus.csv": gpu_table(rng, kind),
        "ps.txt": process_table(rng),
        "syslog": syslog(rng, host),
        "dpkg.txt": "||/ Name                 Version              Architecture Description\n+++-" + "=" * 60 + "\n"
                    + "\n".join(f"ii  {name:<20} {version:<20} amd64        a package" for name, version in PACKAGES.items()),
        "env.txt": f"HOME=/root\nSHELL=/bin/bash\nLANG=en_US.UTF-8\nPATH=/apps/hpcx/bin:/usr/local/bin:/usr/bin\nTMPDIR=/local/{host}\n"
                   f"NCCL_SOCKET_IFNAME=ib0\nSSH_CONNECTION=10.8.0.1 {rng.randint(32768, 60999)} 10.8.1.{number % 250} 22",
        "ulimit.txt": "core file size          (blocks, -c) 0\nmax locked memory       (kbytes, -l) unlimited\n"
                      f"open files                      (-n) 65536\nmax user processes              (-u) {memory // 256}",
        "sysctl.txt": f"kernel.hostname = {host}\nkernel.random.entropy_avail = {rng.randint(200, 256)}\nvm.swappiness = 1\n"
                      "vm.zone_reclaim_mode = 0\nnet.core.netdev_max_backlog = 250000\nnet.ipv4.tcp_timestamps = 1",
        "meminfo.txt": f"MemTotal: {memory:>15} kB\nMemFree: {int(available * rng.random()):>16} kB\nMemAvailable: {available:>11} kB",
        "mounts.txt": "proc /proc proc rw,nosuid 0 0\n/dev/md0 / ext4 rw,relatime 0 0\n/dev/nvme2n1 /local xfs rw,noatime 0 0\n"
                      "filer:/apps /apps nfs4 ro,vers=4.1,hard,proto=rdma 0 0",
        "df.txt": "Filesystem     1K-blocks      Used Available Use% Mounted on\n/dev/md0       900000000  90000000 810000000  10% /\n"
                  f"/dev/nvme2n1   1000000000 {used}0000000 {100 - used}0000000 {used:>3}% /local",
        "ibstatus.txt": f"Infiniband device 'mlx5_0' port 1 status:\n\tbase lid:\t {number + 2:#x}\n\tsm lid:\t\t 0x1\n"
                        f"\tstate:\t\t 4: ACTIVE\n\tphys state:\t 5: LinkUp\n\trate:\t\t {kind.link_rate} Gb/sec (4X)",
        "slurm.conf": "ClusterName=test\nSlurmctldHost=ctl1\nMpiDefault=pmix\nTaskPlugin=task/cgroup\nSlurmdDebug=info",
    }


@dataclass(frozen=True)
class Edit:
    """Replaces the first match of a pattern in one file. The right finding points at that file."""

    file: str
    pattern: str
    replacement: str

    def __call__(self, files: Files) -> None:
        files[self.file], count = re.subn(self.pattern, self.replacement, files[self.file], count=1)
        assert count == 1, self


def logged(message: str, times: int) -> Edit:
    return Edit("syslog", r"\n(Oct 14 05\S+ \S+ )", rf"\n\1{message}" * times + r"\n\1")


def never_logged(program: str) -> Change:
    def change(files: Files) -> None:
        files["syslog"] = "\n".join(line for line in files["syslog"].split("\n") if f" {program}[" not in line)
    return change


EDITS = {
    "driver": Edit("gpus.csv", r"(?s)560.35.03(.*)560.35.03(.*)560.35.03(.*)560.35.03", r"535.54.03\g<1>535.54.03\g<2>535.54.03\g<3>535.54.03"),
    "lost-gpu": Edit("gpus.csv", r"\n3, .*", ""),
    "narrow-link": Edit("gpus.csv", "MiB, 16,", "MiB, 8,"),
    "ecc": Edit("gpus.csv", ", 16, 0,", ", 16, 2,"),
    "power-cap": Edit("gpus.csv", r"Default, \d+", "Default, 120"),
    "hot-gpu": Edit("gpus.csv", r"\d+(\n1, )", r"92\1"),
    "no-persistence": Edit("gpus.csv", "Enabled", "Disabled"),
    "dead-daemon": Edit("ps.txt", r"\n.*nv-hostengine.*", ""),
    "daemon-flag": Edit("ps.txt", "slurmd -D -s", "slurmd -D"),
    "daemon-owner": Edit("ps.txt", "munge    Sl", "root     Sl"),
    "stuck-daemon": Edit("ps.txt", "Ss   /usr/sbin/slurmd", "Ds   /usr/sbin/slurmd"),
    "old-library": Edit("dpkg.txt", "1.16.0-1", "1.12.1-3"),
    "plain-package": Edit("dpkg.txt", "2.9.13-1", "2.9.10-7"),
    "missing-package": Edit("dpkg.txt", r"\nii  rdma-core.*", ""),
    "path-order": Edit("env.txt", "/apps/hpcx/bin:/usr/local/bin", "/usr/local/bin:/apps/hpcx/bin"),
    "interface": Edit("env.txt", "=ib0", "=eno1"),
    "preload": Edit("env.txt", "\nPATH", "\nLD_PRELOAD=/opt/av/hook.so\nPATH"),
    "open-files": Edit("ulimit.txt", "65536", "1024"),
    "zone-reclaim": Edit("sysctl.txt", "mode = 0", "mode = 1"),
    "backlog": Edit("sysctl.txt", "250000", "1000"),
    "lost-dimm": Edit("meminfo.txt", r"(MemTotal: +\d)9", r"\g<1>6"),
    "unmounted": Edit("mounts.txt", r"\nfiler.*", ""),
    "nfs-over-tcp": Edit("mounts.txt", "proto=rdma", "proto=tcp"),
    "full-disk": Edit("df.txt", r"\d+0000000 \d+0000000 +\d+% /local", "1000000000 0 100% /local"),
    "slow-link": Edit("ibstatus.txt", r"\d+ Gb", "50 Gb"),
    "port-down": Edit("ibstatus.txt", "4: ACTIVE", "2: INIT"),
    "stale-config": Edit("slurm.conf", "=pmix", "=none"),
    "new-error": logged("kernel: nvme nvme2: controller is down; will reset", 2),
    "flood": logged("telegraf[812]: wrote batch of 1000 metrics in 9ms", 400),
    "bland-message": logged("kernel: pcieport 0000:20:01.1: retraining link", 3),
}
FAULTS: dict[str, tuple[str, Change]] = {name: (edit.file, edit) for name, edit in EDITS.items()}
FAULTS["silent-agent"] = ("syslog", never_logged("telegraf"))

DRIFT = [
    Edit("dpkg.txt", "2025a-0", "2025b-0"),
    Edit("dpkg.txt", "\nii  vim", "\nii  cowsay               3.03-8               all          a package\nii  vim"),
    Edit("env.txt", "en_US", "C"),
    Edit("sysctl.txt", "swappiness = 1", "swappiness = 60"),
    Edit("slurm.conf", "=info", "=debug2"),
]


def write_cluster(folder: Path, size: int, seed: int, fault: str = "", culprits: int = 1, mixed: bool = False) -> list[str]:
    """Returns the nodes that have the fault."""
    rng = random.Random(seed)
    hosts = [f"cn{number + 1:05}" for number in range(size)]
    changes: list[tuple[str, Change]] = [(rng.choice(hosts), edit) for edit in DRIFT if rng.random() < 0.6]
    broken = sorted(rng.sample(hosts, culprits)) if fault else []
    changes += [(host, FAULTS[fault][1]) for host in broken]
    for number, host in enumerate(hosts):
        files = healthy_node(rng, host, number, GENERATIONS[mixed and number % 3 == 0])
        for target, change in changes:
            if target == host:
                change(files)
        (folder / host).mkdir(parents=True)
        for name, text in files.items():
            (folder / host / name).write_text(text + "\n")
    return broken


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(f"{__doc__}Faults: {' '.join(FAULTS)}")
    print(*write_cluster(Path(sys.argv[1]), int(sys.argv[2]), 1, "".join(sys.argv[3:])))
