"""Times indexing against lnav and searching against ripgrep, and measures the grouping accuracy of templates."""

import argparse
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import datetime, timedelta
from pathlib import Path

from labelled_logs import CLUSTER, FAMILIES, SSH, SYSLOG_HEADER, SYSTEM, records
from measure import best_of, run_once

START = datetime(2025, 3, 10)
SEARCHES = {
    "absent text": "fallen off the bus",
    "few lines": r"\[123\d{2}\]: ",
    "many lines": r"\[\d*7\]: ",
    "alternatives": "(?i)segfault|oom-kill|xid",
    "no literal": r"[A-Z]\d{3}[a-z]{4}",
}


def write_syslog(path: Path, lines: int) -> None:
    rng = random.Random(1)
    templates = "\n".join(family.strip() for family in (SSH, SYSTEM, CLUSTER))
    # Each line gets a process id of its own, as short-lived daemons do, in place of the one that it was made with.
    pool = [f"{fields} {message}\n" for _, fields, message in records(templates, 50_000, rng)]
    bodies = [re.sub(r"^(\S+)\[\d+\]", r"\1[PID]", body) for body in pool]
    with path.open("w") as log:
        for second in range(lines // 100):
            stamp = (START + timedelta(seconds=second)).strftime(SYSLOG_HEADER) + " "
            for body in rng.choices(bodies, k=100):
                log.write(stamp + body.replace("PID", str(rng.getrandbits(20))))


def lines_printed(scratch: Path) -> int:
    with (scratch / "output").open("rb") as output:
        return sum(1 for _ in output)


def report_speed(program: Path, log: Path, scratch: Path) -> None:
    print(f"A syslog of {log.stat().st_size / 1e6:.0f} MB")
    indexing = best_of(3, [program, "templates", log], scratch)
    loading = best_of(3, [program, "inspect", log], scratch)
    print(f"  oddnode templates (times and templates)    {indexing}")
    print(f"  oddnode inspect (also faults and traces)   {loading}")
    if shutil.which("lnav"):
        peer = run_once(["lnav", "-n", "-q", log], scratch)
        print(f"  lnav -n -q                                 {peer}")
        for name, cost in (("templates", indexing), ("inspect", loading)):
            print(f"  {name}: {peer.wall / cost.wall:.1f} times as fast as lnav, "
                  f"in {cost.megabytes / peer.megabytes:.0%} of its memory")
    else:
        print("  Install lnav for the ratios.")
    if not shutil.which("rg"):
        print("Install ripgrep to time searches.")
        return
    for name, pattern in SEARCHES.items():
        ours = best_of(3, [program, "search", pattern, log], scratch)
        found = lines_printed(scratch)
        peer = best_of(3, ["rg", "--no-config", "-nH", pattern, log], scratch)
        if lines_printed(scratch) != found:
            raise SystemExit(f"oddnode and ripgrep find different lines for {pattern}")
        print(f"  search, {name:<12} {found:>7} lines: {ours.wall:.2f} s, rg -nH {peer.wall:.2f} s, "
              f"{ours.wall / peer.wall:.1f} times its time ({ours.cpu / peer.cpu:.1f} in CPU)")


def groups_of(labels: Iterable[Hashable]) -> set[frozenset[int]]:
    groups: dict[Hashable, set[int]] = defaultdict(set)
    for line, label in enumerate(labels, 1):
        groups[label].add(line)
    return {frozenset(lines) for lines in groups.values()}


def accuracy(found: set[frozenset[int]], truth: set[frozenset[int]]) -> float:
    """The share of lines whose group holds exactly the lines of their true template."""
    return sum(map(len, found & truth)) / sum(map(len, truth))


def report_accuracy(program: Path, scratch: Path, seeds: range) -> None:
    print(f"Grouping accuracy on generated logs of 2,000 lines, mean of {len(seeds)} seeds")
    means = []
    for family, (header, templates) in FAMILIES.items():
        ours, masking = [], []
        for seed in seeds:
            lines = list(records(templates, 2000, random.Random(seed)))
            log = scratch / f"{family}.log"
            log.write_text("".join(f"{START.strftime(header)} {fields} {message}\n" for _, fields, message in lines))
            result = json.loads(subprocess.check_output([program, "templates", "--json", log]))
            truth = groups_of(number for number, _, _ in lines)
            ours.append(accuracy({frozenset(group["lines"]) for group in result["templates"]}, truth))
            masking.append(accuracy(groups_of(re.sub(r"\S*\d\S*", "*", text) for _, _, text in lines), truth))
        means.append((statistics.mean(ours), statistics.mean(masking)))
        print(f"  {family:<8} oddnode {means[-1][0]:.3f}   masking words with digits {means[-1][1]:.3f}")
    overall = [statistics.mean(column) for column in zip(*means)]
    print(f"  {'mean':<8} oddnode {overall[0]:.3f}   masking words with digits {overall[1]:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--lines", type=int, default=6_500_000, help="of the timed syslog; 0 skips the timings")
    parser.add_argument("--log", type=Path, help="time this syslog instead of a generated one")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        report_accuracy(program, scratch, range(5))
        if arguments.log:
            report_speed(program, arguments.log, scratch)
        elif arguments.lines > 0:
            write_syslog(scratch / "messages", arguments.lines)
            report_speed(program, scratch / "messages", scratch)


if __name__ == "__main__":
    main()
