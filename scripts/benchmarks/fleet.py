"""Times compare on 1,000 and 10,000 nodes against reading the same files, and the window's stalls on 10,000.

Usage: fleet.py ODDNODE [WINDOW_STALL]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import write_cluster
from measure import Cost, best_of


def time_compare(program: str, size: int, scratch: Path) -> Cost:
    folder = scratch / str(size)
    broken = write_cluster(folder, size, 1, "old-library")
    peer = best_of(3, ["sh", "-c", 'find "$0" -type f -exec cat {} + | wc', folder], scratch)
    ours = best_of(3, [program, "compare", folder, "--json"], scratch)
    named = [node["name"] for node in json.loads((scratch / "output").read_text())["nodes"] if node["anomalous"]]
    if named != broken:
        raise SystemExit(f"compare names {named}, not {broken}")
    print(f"{size} nodes\n  cat | wc        {peer}\n  oddnode compare {ours}   {ours.wall / peer.wall:.1f} times its time")
    return ours


def main(program: str, window_stall: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        small = time_compare(program, 1000, scratch)
        large = time_compare(program, 10_000, scratch)
        print(f"Ten times the nodes take {large.wall / small.wall:.1f} times as long.", flush=True)
        if window_stall:
            subprocess.run([window_stall, scratch / "10000"], check=False, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})


if __name__ == "__main__":
    main(*sys.argv[1:])
