"""One application on two ports: plain HTTP for those who watch, and HTTPS once a phone is to film."""

import logging
import socket
import threading
from contextlib import ExitStack
from typing import Self

from api.http.addresses import hosts_of
from api.http.app import create_app
from api.http.guard import ListenAddress
from api.http.listening import CannotListenError, ServedPort, listen
from api.http.pairing import Pairing
from api.service.services import Services
from api.store.store import Store

log = logging.getLogger(__name__)


class WebServer:
    """Serves inside a `with` block."""

    def __init__(
        self,
        services: Services,
        store: Store,
        pairing: Pairing,
        listener: socket.socket,
        https_listener: socket.socket | None = None,
    ) -> None:
        self.address = ListenAddress(*listener.getsockname()[:2])
        self._services = services
        self._store = store
        self._https_listener = https_listener
        self._app = create_app(services, pairing, self.address, self.open_https)
        self._ports = [ServedPort(self._app, listener)]
        self._serving = ExitStack()
        self._opening = threading.Lock()

    @property
    def running(self) -> bool:
        return all(port.running for port in self._ports)

    def __enter__(self) -> Self:
        if self._https_listener or self._services.cameras.is_phone:
            self.open_https()
        self._serving.enter_context(self._ports[0])
        return self

    def __exit__(self, *_: object) -> None:
        self._services.events.hang_up()
        self._serving.close()

    def open_https(self) -> int:
        """The port, which stays open from now on."""
        from api.http.certificate import certificate_file

        with self._opening:
            if (port := self._services.cameras.https_port) is None:
                certificate = certificate_file(self._store, hosts_of(self.address))
                listener = self._https_listener or self._serving.enter_context(self._listen_as_before())
                self._ports.append(self._serving.enter_context(ServedPort(self._app, listener, certificate)))
                port = int(listener.getsockname()[1])
                self._services.cameras.expect_phone(port)
            return port

    def _listen_as_before(self) -> socket.socket:
        """On the same port, a phone that was filming finds the server again by itself."""
        try:
            return listen(self.address.host, self._services.cameras.last_https_port or 0)
        except CannotListenError:
            log.warning("The port for a filming phone is taken, so it has moved: choose the phone again.")
            return listen(self.address.host, 0)
