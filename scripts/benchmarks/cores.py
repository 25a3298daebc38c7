"""Times `oddnode` beside gdb and eu-stack on real cores: every thread's stack, with source lines.

    python3 scripts/benchmarks/cores.py BIN

Needs gcc, gdb and elfutils, and 2 GB of temporary space. The MPI job also needs openmpi-bin and libopenmpi-dev.
"""

import argparse
import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import Cost, best_of

GDB = ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off"]
RANKS = 8

DAEMON = """
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static const char *volatile missing;
static void *idle(void *unused) { for (;;) pause(); return unused; }
static int dive(int depth) { volatile char room[64]; room[0] = 1; return dive(depth + 1) + room[0]; }
static int report(char *line) { return strcat(line, missing) != NULL; }
int main(int argc, char **argv) {
    char line[64] = "load";
    size_t bytes = (size_t)atoi(argv[2]) << 20;
    memset(malloc(bytes), 1, bytes);
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    for (int left = atoi(argv[1]); left > 0; left--) pthread_create(&thread, &small, idle, NULL);
    usleep(300000);
    return argc > 3 ? dive(0) : report(line);
}
"""

JOB = """
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("%d\\n", getpid());
    fflush(stdout);
    if (rank == 1) pause();
    return MPI_Barrier(MPI_COMM_WORLD);
}
"""


def build(compiler: str, source: str, program: Path) -> Path:
    program.with_suffix(".c").write_text(source)
    subprocess.run([compiler, "-g", "-w", "-pthread", program.with_suffix(".c"), "-o", program], check=True)
    return program


def crash(command: list[str], folder: Path) -> list[Path]:
    folder.mkdir()
    subprocess.run(command, cwd=folder, check=False)
    if not any(folder.iterdir()):
        subprocess.run([*GDB, "-ex", "run", "-ex", "gcore core", "--args", *command], cwd=folder, capture_output=True, check=True)
    return list(folder.iterdir())


def hung_job(program: Path, folder: Path) -> list[Path]:
    launch = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo",
              "--mca", "mpi_yield_when_idle", "1", "-n", str(RANKS), str(program)]
    cores = [folder / f"rank{rank}" / "core" for rank in range(RANKS)]
    with subprocess.Popen(launch, stdout=subprocess.PIPE, text=True) as job:
        try:
            assert job.stdout is not None
            for core, pid in zip(cores, [job.stdout.readline().strip() for _ in cores]):
                core.parent.mkdir(parents=True)
                subprocess.run([*GDB, "-p", pid, "-ex", f"gcore {core}"], capture_output=True, check=True)
        finally:
            job.terminate()
    return cores


def compare(title: str, ours: list[str], program: Path, cores: list[Path], deep: bool = False) -> None:
    tools = {"oddnode": [ours], "gdb": [[*GDB, "-ex", "thread apply all bt", str(program), str(core)] for core in cores]}
    if not deep:  # eu-stack takes minutes on a stack overflow
        tools["eu-stack"] = [["eu-stack", "-s", "-i", "-e", str(program), "--core", str(core)] for core in cores]
    costs: dict[str, Cost] = {}
    print(title)
    for name, commands in tools.items():
        parts = [best_of(2 if deep else 5, command, program.parent) for command in commands]
        cost = costs[name] = Cost(sum(part.wall for part in parts), sum(part.cpu for part in parts),
                                  max(part.megabytes for part in parts))
        ours_cost = costs["oddnode"]
        print(f"  {name:9}{cost}  {cost.wall / ours_cost.wall:5.1f}x wall, {cost.cpu / ours_cost.cpu:5.1f}x CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("oddnode")
    oddnode: str = parser.parse_args().oddnode
    os.environ.pop("DEBUGINFOD_URLS", None)
    largest = resource.getrlimit(resource.RLIMIT_CORE)[1]
    resource.setrlimit(resource.RLIMIT_CORE, (largest, largest))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        daemon = build("gcc", DAEMON, scratch / "daemon")
        for title, arguments in {"small core": ["3", "1"], "2 GB core, 200 threads": ["200", "2048"], "stack overflow": ["3", "1", "deep"]}.items():
            cores = crash([str(daemon), *arguments], scratch / "crash")
            compare(title, [oddnode, "inspect", "--json", str(cores[0])], daemon, cores, "deep" in arguments)
            shutil.rmtree(scratch / "crash")
        if shutil.which("mpicc"):
            job = build("mpicc", JOB, scratch / "solver")
            compare(f"hung MPI job, {RANKS} ranks", [oddnode, "compare", str(scratch / "job")], job, hung_job(job, scratch / "job"))
        else:
            print("hung MPI job: skipped, since Open MPI is not installed")


if __name__ == "__main__":
    main()
