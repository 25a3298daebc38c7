"""Times the smallest jobs, which are mostly start-up, against the tools that an admin would start instead.

Usage: startup.py ODDNODE
"""

import shutil
import sys
import tempfile
from pathlib import Path

from cluster import write_cluster
from measure import Command, best_of


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_cluster(scratch / "fleet", 8, 1)
        commands: dict[str, Command] = {
            "gdb -batch": ["gdb", "-nx", "-batch"],
            "clubak -b": ["clubak", "-b"],
            "oddnode --version": [program, "--version"],
            "oddnode compare, 8 nodes": [program, "compare", scratch / "fleet"],
        }
        costs = {name: best_of(10, command, scratch) for name, command in commands.items() if shutil.which(command[0])}
    peer = next(iter(costs))
    for name, cost in costs.items():
        print(f"  {name:<26}{cost}   {cost.wall / costs[peer].wall:.1f} times {peer}")


if __name__ == "__main__":
    main(*sys.argv[1:])
