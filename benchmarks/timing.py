"""Time a function, or a whole command."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

# A child inherits its parent's peak memory, so a small process starts the command.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, status)
"""


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.cpu:.1f} s, {self.megabytes:.0f} MB"


def cpu_seconds(work, repeats):
    """Return the median of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def run_python(folder, *arguments, **variables):
    """Run Python on one thread in `folder`. A batch may exit with 1 after refusing some rows."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *arguments]
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | variables
    result = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True)
    *usage, status = map(float, result.stdout.split())
    if status and "The others were written" not in result.stderr:
        sys.exit(result.stderr)
    return Usage(*usage)
