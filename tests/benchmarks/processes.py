"""What a whole process costs, start-up included. POSIX only."""

import json
import multiprocessing
import os
import subprocess
import sys
import time
from dataclasses import dataclass

from api.cli.batch import usable_cores

MAXRSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float
    output: str

    @property
    def outcomes(self):
        """Of `judge --json`, so that speed is never reported for a run that judged nothing."""
        files = map(json.loads, self.output.splitlines())
        return [attempt["outcome"] for file in files for attempt in file["attempts"]]


def measure(module, *arguments):
    """CPU time counts every thread and worker process; the peak is that of the largest process."""
    started_s = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{module} {arguments[0]} failed:\n{output}")
    wall_s = time.perf_counter() - started_s
    return Cost(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / MAXRSS_PER_MB, output)


def judge(files, *options):
    return measure("api.cli", "judge", *files, "--json", *options)


def reference(name, files):
    return measure("tests.benchmarks.references", name, *files)


def _use_one_thread():
    import cv2  # not at the top: it would count towards the memory of each process measured

    cv2.setNumThreads(1)


def on_all_cores(work, jobs, processes=None):
    """Results in order. Each worker keeps to one thread."""
    with multiprocessing.get_context("spawn").Pool(processes or usable_cores(), _use_one_thread) as pool:
        yield from pool.imap(work, jobs)


def conclude(*targets):
    """Print each (description, met) and exit with 1 if any was missed."""
    for description, met in targets:
        print(f"{'met   ' if met else 'MISSED'}  {description}")
    sys.exit(not all(met for _, met in targets))
