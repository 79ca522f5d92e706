"""What the terminal shows while a table is served: how to pair, camera trouble, and the verdicts."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import segno

from api.cli.output import note
from api.http.addresses import ONLY_HERE, base_urls, hosts_of, pairing_link, url_of
from api.http.guard import ListenAddress
from api.http.pairing import Pairing
from api.service.services import Services
from api.store.history import EVERY_CALL

NO_PHONE_S = 60.0  # time enough to find a phone and scan
ADDRESS_CHECK_S = 5.0
VERDICTS_PER_REFRESH = 10


class TableTerminal:
    def __init__(
        self,
        services: Services,
        pairing: Pairing,
        address: ListenAddress,
        token_path: Path,
        *,
        show_link: bool,
        clock_s: Callable[[], float] = time.monotonic,
    ) -> None:
        self._services = services
        self._pairing = pairing
        self._address = address
        self._token_path = token_path
        self._show_link = show_link or sys.stdout.isatty()  # a file or a pipe may well be a log
        self._clock_s = clock_s
        self._urls: list[str] = []
        self._urls_due_s = clock_s()
        self._invited: tuple[str, str] | None = None
        self._advice_due_s: float | None = None
        self._https_port: int | None = None
        self._troubles: set[str] = set()
        self._printed = {
            verdict.id for verdict in services.calls.page(EVERY_CALL, VERDICTS_PER_REFRESH).items
        }

    def refresh(self) -> None:
        """Print whatever is new."""
        now_s = self._clock_s()
        if now_s >= self._urls_due_s:
            self._urls, self._urls_due_s = base_urls(self._address), now_s + ADDRESS_CHECK_S
        if (invitation := (self._urls[0], self._pairing.token)) != self._invited:
            self._invited = invitation
            self._advice_due_s = None if self._urls[0].startswith(ONLY_HERE) else now_s + NO_PHONE_S
            self._invite(*invitation)
        if self._advice_due_s is not None and now_s >= self._advice_due_s:
            self._advice_due_s = None
            if not self._address.phone_seen.is_set():
                self._advise()
        self._print_https_port()
        self._print_troubles()
        self._print_verdicts()

    def _invite(self, base_url: str, token: str) -> None:
        print(f"Table Referee is at {base_url}/ (Ctrl-C stops it)")
        if self._show_link:
            link = pairing_link(base_url, token)
            _print_qr_code(link)
            print(f"Scan the code with a phone on the same Wi-Fi, or open {link}")
        else:
            where = "the one that you gave" if self._pairing.given else f"in {self._token_path}"
            print(f"To pair a phone, open {pairing_link(base_url, 'TOKEN')}, where TOKEN is {where}.")
            print(
                "This output is not a terminal, so the token and its QR code are left out (see --show-link)."
            )
        if base_url.startswith(ONLY_HERE):
            print("Only this machine can open that address. For phones, join the Wi-Fi and leave out --host.")
        sys.stdout.flush()

    def _advise(self) -> None:
        note("No phone has connected yet. If the page does not load:")
        note("  - Join the same Wi-Fi as this machine. Guest Wi-Fi usually keeps devices apart.")
        note(f"  - Let TCP port {self._address.port} through this machine's firewall.")
        note("  - Turn off any VPN on the phone, or let it reach the local network.")
        for url in self._urls[1:]:
            note(f"  - Try the link with this machine's other address: {url}")

    def _print_https_port(self) -> None:
        if (port := self._services.cameras.https_port) and port != self._https_port:
            self._https_port, url = port, url_of(hosts_of(self._address)[0], port, "https")
            print(f"A paired phone can film at {url}/camera (a firewall must let TCP port {port} through)")
            sys.stdout.flush()

    def _print_troubles(self) -> None:
        view = self._services.live.view()
        camera = view.hint if view.state in ("camera_lost", "paused") else None
        troubles = {trouble for trouble in (camera, view.warning) if trouble}
        for trouble in troubles - self._troubles:
            note(trouble)
        self._troubles = troubles

    def _print_verdicts(self) -> None:
        newest = self._services.calls.page(EVERY_CALL, VERDICTS_PER_REFRESH).items
        for verdict in reversed(newest):
            if verdict.id not in self._printed:
                summary = verdict.summary if verdict.entered else verdict.measured_summary
                print(f"{verdict.created_at.astimezone():%H:%M:%S}  {summary}", flush=True)
        self._printed = {verdict.id for verdict in newest}


def _print_qr_code(link: str) -> None:
    # Half blocks make it small enough for any window; an older encoding gets coloured spaces instead.
    segno.make_qr(link).terminal(compact=(sys.stdout.encoding or "").lower().startswith("utf"), border=2)
