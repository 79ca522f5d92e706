"""Running a table from the terminal until Ctrl-C."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from api.cli.output import fail, note
from api.cli.table_terminal import TableTerminal
from api.http.listening import CannotListenError, listen
from api.http.pairing import Pairing
from api.http.server import WebServer
from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import CameraWish
from api.service.rules.catalogue import load_catalogue
from api.service.services import Services
from api.store.errors import StoreError
from api.store.store import Store
from referee.refusal import Refusal
from vision.video import macos

REFRESH_S = 0.25
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")  # Ctrl-C, a service manager, a closed terminal


@dataclass(frozen=True, slots=True)
class Venue:
    host: str
    port: int
    data_dir: Path
    token: str | None = None
    new_token: bool = False
    show_link: bool = False
    catalogue: Path | None = None
    https_port: int | None = None


def run_table(
    venue: Venue,
    pipeline: Pipeline,
    camera: CameraWish,
    on_refresh: Callable[[Services], None] = lambda _: None,
) -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # the phone is told of its bad form
    with _asked_to_stop() as stopping, ExitStack() as running:
        try:
            catalogue = load_catalogue(venue.catalogue, venue.data_dir)
            store = running.enter_context(Store(venue.data_dir))
            services = Services(store, pipeline, catalogue, camera)
            pairing = Pairing(store, venue.token)
            listener = running.enter_context(listen(venue.host, venue.port))
            https_listener = None
            if venue.https_port is not None:
                https_listener = running.enter_context(listen(venue.host, venue.https_port, "--https-port"))
            if venue.new_token:
                pairing.renew()
            server = WebServer(services, store, pairing, listener, https_listener)
            terminal = TableTerminal(
                services, pairing, server.address, store.token_path, show_link=venue.show_link
            )
            running.enter_context(services)
            running.enter_context(server)
        except (CannotListenError, Refusal, StoreError) as error:
            fail(str(error))
        _refresh(terminal)
        _stay_awake(running)
        while not stopping.wait(REFRESH_S):
            if camera.webcams:
                macos.run_main_loop()
            if not server.running:
                fail("the web server stopped unexpectedly")
            on_refresh(services)
            _refresh(terminal)


def _refresh(terminal: TableTerminal) -> None:
    with suppress(OSError, StoreError):  # the table plays on without its terminal
        terminal.refresh()


@contextmanager
def _asked_to_stop() -> Iterator[threading.Event]:
    """A signal that is being ignored, as under nohup, stays ignored, unless it is Ctrl-C."""
    stopping = threading.Event()
    numbers = [getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)]
    before = {
        # On a thread, because the handler may interrupt the very wait that holds the event's lock.
        number: signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())
        for number in numbers
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield stopping
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _stay_awake(running: ExitStack) -> None:
    try:
        from wakepy import keep

        # Not `keep.running`, which lets the screen lock, and with it goes the big screen or the camera.
        awake = bool(running.enter_context(keep.presenting(on_fail="pass")).active)
    except Exception:  # it talks to each desktop's own services, and sleep is not worth a failure
        awake = False
    if not awake:
        note("This system cannot be kept awake from here: turn off its sleep timer for the evening.")
