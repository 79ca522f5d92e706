"""One port: its socket, and the Uvicorn that serves it on a thread of its own."""

import asyncio
import errno
import os
import socket
import threading
import time
from pathlib import Path
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from api.service.errors import ConflictError

GOODBYE_S = 0.5  # for responses under way; a stalled phone or a slow upload is then cut off
STOP_TIMEOUT_S = 5.0


class CannotListenError(ConflictError):
    """The message names the cause and the remedy."""


def listen(host: str, port: int, option: str = "--port") -> socket.socket:
    # Named as TCP, or asyncio leaves Nagle's delay on for the connections that it accepts.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # on Windows this would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen()
    except (OSError, TypeError) as error:  # TypeError: a host name that cannot be encoded
        listener.close()
        raise CannotListenError(_why_not(error, host, port, option)) from error
    return listener


def _why_not(error: Exception, host: str, port: int, option: str) -> str:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return f"port {port} is in use: stop the program that has it, or give another {option}"
    if isinstance(error, PermissionError):
        return f"no permission to use port {port}: give another {option}, above 1023"
    return f"cannot listen on {host!r}: give one of this machine's addresses as --host, or leave it out"


class ServedPort:
    """Serves inside a `with` block. With a certificate, it speaks HTTPS."""

    def __init__(self, app: ASGIApp, listener: socket.socket, certificate: Path | None = None) -> None:
        config = uvicorn.Config(
            app,
            access_log=False,  # the pairing link holds the token
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            ssl_certfile=certificate,
        )
        self._uvicorn = _Uvicorn(config)
        self._thread = threading.Thread(target=self._serve, args=(listener,), name="http", daemon=True)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def __enter__(self) -> Self:
        self._thread.start()
        while self.running and not self._uvicorn.started:
            time.sleep(0.005)
        return self

    def __exit__(self, *_: object) -> None:
        self._uvicorn.should_exit = True
        self._thread.join(STOP_TIMEOUT_S)

    def _serve(self, listener: socket.socket) -> None:
        # Windows' own loop closes the listening socket for good if a phone drops while it is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._uvicorn.serve([listener]))


class _Uvicorn(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(GOODBYE_S, self._cut_off)
        await super().shutdown(sockets)

    def _cut_off(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
