"""The server's end of an upload worker."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

import psutil

from api.service.uploads.upload_worker import Job, Message

COMMAND = (sys.executable, "-P", "-c", "from api.service.uploads.upload_worker import main; main()")
LOW_PRIORITY = 10  # the live table comes first, but a busy laptop must not starve an upload


class UploadProcess:
    """Iterate for the worker's messages; they end when it does. Leaving the block ends the worker."""

    def __init__(self, job: Job, time_limit_s: float) -> None:
        self.timed_out = False
        self._job = job
        self._process = _start()
        self._deadline = threading.Timer(time_limit_s, self._time_out)
        self._deadline.daemon = True
        self._deadline.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._deadline.cancel()
        self.kill()
        with suppress(OSError):  # closing a pipe to a dead process
            self._process.__exit__(None, None, None)

    def __iter__(self) -> Iterator[Message]:
        assert self._process.stdin and self._process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump(self._job, self._process.stdin)
            self._process.stdin.flush()
            while True:
                yield pickle.load(self._process.stdout)

    def kill(self) -> None:
        self._process.kill()

    def _time_out(self) -> None:
        self.timed_out = True
        self.kill()


def _start() -> subprocess.Popen[bytes]:
    """In a process group of its own, so that Ctrl-C reaches only the server."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        return subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, env=environment, creationflags=flags)
    process = subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, env=environment, process_group=0)
    with suppress(psutil.Error):
        psutil.Process(process.pid).nice(LOW_PRIORITY)
    return process
