"""The server's end of an upload worker."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import resource_tracker
from typing import Self

import psutil

from api.service.uploads.upload_worker import Job, Message, main
from api.service.workers import SPAWN

# The live table comes first, but a busy laptop must not starve an upload.
if sys.platform == "win32":
    LOW_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS
else:
    LOW_PRIORITY = 10


class UploadProcess:
    """Iterate for the worker's messages; they end when it does. Leaving the block ends the worker."""

    def __init__(self, job: Job, time_limit_s: float) -> None:
        self.timed_out = False
        self._messages, workers_end = SPAWN.Pipe(duplex=False)
        self._process = SPAWN.Process(target=main, args=(job, workers_end), daemon=True)
        _keep_ctrl_c_from_new_workers()
        with workers_end:
            self._process.start()
        with suppress(psutil.Error):
            psutil.Process(self._process.pid).nice(LOW_PRIORITY)
        self._deadline = threading.Timer(time_limit_s, self._time_out)
        self._deadline.daemon = True
        self._deadline.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._deadline.cancel()
        self.kill()
        self._process.join()
        self._messages.close()

    def __iter__(self) -> Iterator[Message]:
        with suppress(EOFError, OSError):
            while True:
                yield self._messages.recv()

    def kill(self) -> None:
        self._process.kill()

    def _time_out(self) -> None:
        self.timed_out = True
        self.kill()


def _keep_ctrl_c_from_new_workers() -> None:
    """One that it struck while starting would seem to have crashed. They inherit this thread's mask."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it clears the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
