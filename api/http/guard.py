"""The gate in front of every route: closed to all but the table's players, unless named here."""

import ipaddress
import re
import socket
import threading
from dataclasses import dataclass, field

from anyio import BrokenResourceError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.pairing import Pairing
from api.http.problems import problem
from api.service.rules.json_document import MOST_BYTES as MAX_JSON_BYTES

COOKIE = "table_referee"
WATCHING_COOKIE = "table_referee_screen"
UPLOADS_PATH = "/api/v1/uploads"  # streams to the disk, under limits of its own

# These hold nothing of the table's. The page must load unpaired, to say how to pair.
OPEN_PATHS = ("/", "/healthz", "/openapi.json", "/pair", "/camera", "/call", "/screen")
OPEN_FOLDER = "/page/"
READING_METHODS = ("GET", "HEAD")
# What the big screen's link may read. None of it gives the token away.
WATCHED_PATHS = re.compile(
    r"/api/v1/(table|events|view|game|players|calls/latest|(verdicts|flips)/[\w-]+/evidence)"
)

SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; media-src 'self' blob:; manifest-src 'self'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_HOST = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^:]+))(?::[0-9]+)?")


@dataclass(frozen=True, slots=True)
class ListenAddress:
    """Where the server listens, and whether another device has ever got through to it."""

    host: str
    port: int
    phone_seen: threading.Event = field(default_factory=threading.Event)


class Guard:
    def __init__(self, app: ASGIApp, pairing: Pairing, address: ListenAddress) -> None:
        self._app = app
        self._pairing = pairing
        self._address = address
        machine = socket.gethostname().lower()
        self._own_names = {"localhost", machine, f"{machine.partition('.')[0]}.local", address.host.lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return  # nothing else is served
        request = Request(scope)
        if (
            request.client
            and scope.get("server")
            and _is_other_device(request.client.host, scope["server"][0])
        ):
            self._address.phone_seen.set()
        if scope["path"] != UPLOADS_PATH:
            receive = _limited(receive)
        if request.method not in READING_METHODS:
            receive = _until_renewal(receive, self._pairing)
        try:
            await (self._refusal(request) or self._app)(scope, receive, _with_security_headers(send))
        except* BrokenResourceError:
            pass  # how FastAPI says that a phone left while an event was on its way to it

    def _refusal(self, request: Request) -> ASGIApp | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not self._is_own(host):
            return problem(
                400, "the Host header is not this machine's: use its IP address, as the QR code does"
            )
        reading = request.method in READING_METHODS
        if reading and (path in OPEN_PATHS or path.startswith(OPEN_FOLDER)):
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        by_token = scheme.lower() == "bearer" and self._pairing.accepts_token(token.strip())
        if not by_token and not self._pairing.accepts_cookie(request.cookies.get(COOKIE, "")):
            if self._pairing.accepts_watching_key(request.cookies.get(WATCHING_COOKIE, "")):
                if reading and WATCHED_PATHS.fullmatch(path):
                    return None
                return problem(403, "this link can only watch: scan the table's QR code to join in")
            detail = "not paired: scan the table's QR code, or send its token as `Authorization: Bearer`"
            return problem(401, detail, {"WWW-Authenticate": "Bearer"})
        origin = request.headers.get("origin")
        if reading or (origin is None and by_token) or origin in (f"http://{host}", f"https://{host}"):
            return None
        return problem(403, "a change must come from the table's own page: Origin is missing or foreign")

    def _is_own(self, host: str) -> bool:
        """Another site can point its own name at this machine (DNS rebinding), but never a bare address."""
        parts = _HOST.fullmatch(host.lower())
        name = (parts["bracketed"] or parts["plain"]) if parts else ""
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return bool(name) and name in self._own_names
        return True


def _is_other_device(client: str, server: str) -> bool:
    return client != server and not client.startswith("127.")


def _limited(receive: Receive) -> Receive:
    received_bytes = 0

    async def counting() -> Message:
        nonlocal received_bytes
        message = await receive()
        received_bytes += len(message.get("body", b""))
        if received_bytes > MAX_JSON_BYTES:
            raise HTTPException(413, f"the request is larger than the limit of {MAX_JSON_BYTES / 1e6:g} MB")
        return message

    return counting


def _until_renewal(receive: Receive, pairing: Pairing) -> Receive:
    token = pairing.token

    async def checking() -> Message:
        message = await receive()
        if message["type"] == "http.request" and pairing.token != token:
            raise HTTPException(
                401,
                "the pairing code was renewed while this was being sent: scan the new one, and send it again",
            )
        return message

    return checking


def _with_security_headers(send: Send) -> Send:
    async def adding(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(SECURITY_HEADERS)
            headers.setdefault("Cache-Control", "no-store")
        await send(message)

    return adding
