"""Working through many files on all cores, and reporting them in the order given."""

import multiprocessing
import os
from collections.abc import Callable, Generator, Iterator, MutableSequence, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from api.cli.output import Failure, Report, attempt, show_all
from api.service.workers import SPAWN, follow_parent

OnProgress = Callable[[float], None]
Task = Callable[[str, OnProgress], Report]
"""Handles one file and tells how much of it is done, from 0 to 1. It must survive pickling."""

POLL_S = 0.2
MAX_WORKERS = 61  # Windows cannot wait on more processes

_shares_done: MutableSequence[float] = []  # in a worker: for each file, in memory shared with the parent


def run_batch(task: Task, files: Sequence[str], *, doing: str, jobs: int | None, as_json: bool) -> None:
    """Report on every file, then exit with status 1 if any failed."""
    workers = min(jobs or usable_cores(), len(files), MAX_WORKERS)
    with closing(_results(task, files, workers, doing)) as results:
        show_all(results, as_json=as_json)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _results(
    task: Task, files: Sequence[str], workers: int, doing: str
) -> Generator[tuple[str, Report | Failure]]:
    from api.cli.progress import ProgressBar

    with ProgressBar(doing, len(files)) as bar:
        run = partial(_in_workers, workers=workers) if workers > 1 else _in_this_process
        with closing(run(task, files, bar.show)) as results:
            for file, result in zip(files, results, strict=True):
                with bar.hidden():
                    yield file, result


def _in_this_process(task: Task, files: Sequence[str], show: OnProgress) -> Generator[Report | Failure]:
    for index, file in enumerate(files):
        yield _attempt(task, file, partial(lambda before, share: show(before + share), index))
        show(index + 1)


def _in_workers(
    task: Task, files: Sequence[str], show: OnProgress, workers: int
) -> Generator[Report | Failure]:
    shares: Any = SPAWN.RawArray("d", len(files))

    def outcome(future: Future[Report | Failure]) -> Report | Failure | None:
        while not wait([future], POLL_S).done:
            show(sum(shares))
        return None if isinstance(future.exception(), BrokenExecutor) else future.result()

    with _pool(workers, shares) as pool:
        futures = [pool.submit(_work, task, file, index) for index, file in enumerate(files)]
        for index, future in enumerate(futures):
            result = outcome(future)
            if result is None:  # one worker's death fails them all, so find out alone whose file it was
                with _pool(1, shares) as alone:
                    result = outcome(alone.submit(_work, task, files[index], index))
            yield result or Failure("the process that read it crashed, or ran out of memory")


@contextmanager
def _pool(workers: int, shares: MutableSequence[float]) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, SPAWN, _start_worker, (shares,))
    try:
        yield pool
    except BaseException:  # Ctrl-C must not wait for the files in hand
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(shares: MutableSequence[float]) -> None:
    global _shares_done
    _shares_done = shares
    follow_parent()


def _work(task: Task, file: str, index: int) -> Report | Failure:
    result = _attempt(task, file, partial(_shares_done.__setitem__, index))
    _shares_done[index] = 1.0
    return result


def _attempt(task: Task, file: str, on_progress: OnProgress) -> Report | Failure:
    return attempt(lambda name: task(name, on_progress), file)
