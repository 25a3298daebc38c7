"""Measures how often compare names the right node and file, and how often it raises a false alarm.

Usage: ranking.py ODDNODE [SEED]
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import FAULTS, write_cluster

SHAPES = [(4, False), (8, False), (12, True), (48, True)]  # nodes, and whether of two generations


def trial(program: str, seed: int, size: int, mixed: bool, fault: str = "", marked: int = 0) -> bool:
    """Whether just the faulty nodes are anomalous, and the first finding names them and points at the changed file."""
    with tempfile.TemporaryDirectory() as folder:
        broken = write_cluster(Path(folder), size, seed, fault, max(marked, 1), mixed)
        marks = ["--bad", ",".join(broken)] if marked else []
        result = json.loads(subprocess.check_output([program, "compare", folder, "--json", *marks]))
    right = sorted(node["name"] for node in result["nodes"] if node["anomalous"]) == broken
    if right and fault:
        first = result["findings"][0]
        right = first["nodes"] == broken and first["evidence"][0]["file"].endswith(FAULTS[fault][0])
    if not right:
        print(f"  wrong: {fault or 'healthy'}, {size} nodes, seed {seed}: {result['verdict']}")
    return right


def main(program: str, first_seed: str = "1") -> None:
    seeds = itertools.count(int(first_seed))
    groups = {
        "one faulty node, no marks": [trial(program, next(seeds), *shape, fault) for fault in FAULTS for shape in SHAPES],
        "3 of 12 marked bad": [trial(program, next(seeds), 12, False, fault, 3) for fault in FAULTS],
        "healthy, 4 to 48 nodes": [trial(program, next(seeds), *shape) for shape in SHAPES * 25],
        "healthy, 500 nodes": [trial(program, next(seeds), 500, True) for _ in range(4)],
    }
    for name, results in groups.items():
        print(f"{name}: {sum(results)} of {len(results)} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
