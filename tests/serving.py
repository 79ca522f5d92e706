"""The real server on loopback, for tests and benchmarks: in this process, or as the `serve` command.

    with PhoneCamera() as camera, ThreadServer(tmp_path, camera) as server:
        verdict = server.jump("too_close")

The camera is a PhoneCamera, a video file or None. The judge is the scripted one unless `real=True`.
"""

import json
import os
import queue
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from http.client import HTTPException, HTTPResponse
from pathlib import Path

import httpx

from api.http.listening import listen
from api.http.pairing import Pairing
from api.http.server import WebServer
from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import CameraWish, Playlist
from api.service.rules.catalogue import load_catalogue
from api.service.services import Services
from api.store.store import Store
from tests.scripted import ScriptedPipeline

ROOT = Path(__file__).parents[1]
TOKEN = "only-for-the-tests"
PATIENCE_S = 120.0  # only a failing test waits this long
REAL_COMMAND = (sys.executable, "-m", "api.cli")
SCRIPTED_COMMAND = (sys.executable, "-c", "from tests.scripted import main; main()")


def wait_for(condition, what="the condition", patience_s=PATIENCE_S):
    """Returns the first true value of `condition()`."""
    deadline_s = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, f"waited in vain for {what}"
        time.sleep(0.03)
    return value


def address(call):
    return f"/{'flips' if call['kind'] == 'flip' else 'verdicts'}/{call['id']}"


def client(base_url, **options):
    # The one certificate met is the server's own, and loading the system's would take longer than most tests.
    return httpx.Client(base_url=base_url, timeout=PATIENCE_S, trust_env=False, verify=False, **options)


class Server:
    """Runs inside a `with` block. `api` is a client that holds the token, for paths under /api/v1."""

    def __init__(self, data_dir, camera=None, *, real=False, token=TOKEN):
        self.data_dir, self.camera, self.port = Path(data_dir), camera, 0
        self._spec = camera and str(getattr(camera, "url", camera))
        self._real, self._given_token = real, token

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """After a `stop`, it comes back on the same port."""
        self._running = ExitStack()
        try:
            self.port = self._launch()
        except BaseException:
            self._running.close()
            raise
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = client(f"{self.url}/api/v1", headers={"Authorization": f"Bearer {self.token}"})
        self._running.enter_context(self.api)
        return self

    def stop(self):
        self._running.close()

    def restart(self):
        self.stop()
        self.start()

    @property
    def token(self):
        return self._given_token or (self.data_dir / "token").read_text()

    @property
    def pairing_link(self):
        return f"{self.url}/pair?token={self.token}"

    def get(self, path, **query):
        return self.api.get(path, params=query).raise_for_status().json()

    def verdicts(self):
        """All of them, newest first."""
        page = self.get("/verdicts")
        items = page["items"]
        while page["next"]:
            page = self.get("/verdicts", cursor=page["next"])
            items += page["items"]
        return items

    def wait_for_state(self, *states):
        return wait_for(lambda: (table := self.get("/table"))["state"] in states and table, states)

    def jump(self, call="cleared"):
        """Shows one of `scripted.CALLS` to the PhoneCamera, and returns its verdict."""
        return self._shown(call, "/calls", source="live")

    def flip(self, call="flip", **coming):
        """Says that a flip is coming, shows one of `scripted.FLIPS`, and returns it."""
        self.wait_for_state("ready")
        self.api.put("/flips/watch", json=coming).raise_for_status()
        return self._shown(call, "/calls", source="live")

    def flip_again(self, call="flip"):
        """As `flip`, in a series."""
        return self._shown(call, "/calls", source="live")

    def question(self, cue="doubtful"):
        return self._shown(cue, "/questions")

    def _shown(self, cue, path, **query):
        self.wait_for_state("ready")
        before = {each["id"] for each in self.get(path, **query)["items"]}
        self.camera.show(cue)
        return wait_for(
            lambda: [it for it in self.get(path, **query)["items"] if it["id"] not in before], cue
        )[0]

    def show_silently(self, cue):
        """Shows one of `scripted.SILENT` to the PhoneCamera, and waits until the judge has seen it."""
        self.wait_for_state("ready")
        self.camera.show(cue)
        wait_for(lambda: self.get("/table")["hint"] == cue, cue)

    def video(self, verdict, part="replay"):
        """The response, once the video is no longer being made."""
        path = f"{address(verdict)}/{part}"
        return wait_for(lambda: (got := self.api.get(path)).status_code != 503 and got, part)

    def send(self, content, name="upload", **query):
        """Uploads a file or bytes, and returns the upload's id."""
        content = content if isinstance(content, bytes) else content.read_bytes()
        response = self.api.post("/uploads", files={"file": (name, content)}, params=query)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def wait_for_upload(self, upload_id, statuses=("done", "error")):
        return wait_for(
            lambda: (it := self.get(f"/uploads/{upload_id}"))["status"] in statuses and it, statuses
        )

    def upload(self, content, name="upload", **query):
        return self.wait_for_upload(self.send(content, name, **query))

    def begin_request(self, line, *headers, receive_buffer_bytes=None):
        """A bare connection that has sent a request's head, for what a polite client will not do."""
        connection = socket.socket()
        if receive_buffer_bytes:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer_bytes)
        connection.settimeout(PATIENCE_S)
        connection.connect(("127.0.0.1", self.port))
        head = (f"{line} HTTP/1.1", f"Host: 127.0.0.1:{self.port}", f"Authorization: Bearer {self.token}")
        connection.sendall("\r\n".join((*head, *headers, "", "")).encode())
        return connection

    def listen(self):
        return EventStream(self)


class ThreadServer(Server):
    """Quick to start, and its `table` and `store` can be looked into.

    With `webcams` it is as `serve` without `--camera none`: give it stand-ins for them first.
    """

    def __init__(
        self, data_dir, camera=None, *, limits=None, pipeline=None, playlist=None, webcams=False, **options
    ):
        super().__init__(data_dir, camera, **options)
        self._limits = limits
        self._pipeline = pipeline or (Pipeline() if self._real else ScriptedPipeline())
        self.wish = CameraWish(playlist or (self._spec and Playlist.of(self._spec)), webcams)

    def _launch(self):
        keep = self._running.enter_context
        self.store = keep(Store(self.data_dir))
        self.table = Services(self.store, self._pipeline, load_catalogue(None), self.wish, self._limits)
        self.pairing = Pairing(self.store, self._given_token)
        self.web = WebServer(self.table, self.store, self.pairing, keep(listen("127.0.0.1", self.port)))
        keep(self.table)
        return keep(self.web).address.port


class ProcessServer(Server):
    """`table-referee serve`, which can be killed. `output` is all that it has printed."""

    def __init__(self, data_dir, camera=None, *arguments, launcher=(), program=None, **options):
        super().__init__(data_dir, camera, **options)
        self._arguments, self._launcher = arguments, launcher
        self._program = program or (REAL_COMMAND if self._real else SCRIPTED_COMMAND)
        self.output = ""

    def command(self):
        token = ("--token", self._given_token) if self._given_token else ()
        where = ("--host", "127.0.0.1", "--port", self.port, "--data-dir", self.data_dir)
        program = (*self._launcher, *self._program)
        words = (*program, "serve", "--camera", self._spec or "none", *where, *token, *self._arguments)
        return [str(word) for word in words]

    def kill(self):
        self.process.kill()
        self.stop()

    def wait_for_output(self, pattern):
        def found():
            assert self._reader.is_alive() or re.search(pattern, self.output), self.output
            return re.search(pattern, self.output)

        return wait_for(found, pattern)

    def _launch(self):
        self.output = ""
        self.process = subprocess.Popen(
            self.command(),
            cwd=ROOT,
            env=os.environ | {"PYTHONUTF8": "1", "WAKEPY_FAKE_SUCCESS": "1"},  # leave the desktop alone
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()
        self._running.callback(self._end)
        return int(self.wait_for_output(r"is at http://127\.0\.0\.1:(\d+)/")[1])

    def _read_output(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.output += line

    def _end(self):
        self.process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        try:
            self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
        self._reader.join(PATIENCE_S)


class EventStream:
    """A phone that listens, inside a `with` block. `heard` holds (name, data, when) for every event."""

    def __init__(self, server):
        self.heard = []
        self._unread = queue.SimpleQueue()
        self._connection = server.begin_request("GET /api/v1/events")
        self._connection.settimeout(None)
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def __enter__(self):
        self.next("table")  # sent on joining, so nothing is missed from here on
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        self.wait_for_end()
        self._connection.close()

    def all(self, name):
        return [data for kind, data, _ in self.heard if kind == name]

    def next(self, name, **fields):
        """Passes over events until one of that name has these fields."""
        until_s = time.monotonic() + PATIENCE_S  # in all: a live table never stops sending others
        while event := self._unread.get(timeout=max(0, until_s - time.monotonic())):
            if event[0] == name and fields.items() <= event[1].items():
                return event[1]
        raise AssertionError(f"the stream ended before a {name} event with {fields}")

    def wait_for_end(self):
        self._thread.join(PATIENCE_S)
        assert not self._thread.is_alive(), "the stream did not end"

    def _read(self):
        with suppress(OSError, HTTPException), HTTPResponse(self._connection) as response:
            response.begin()
            for line in response:
                field, _, value = line.decode().partition(": ")
                if field == "event":
                    name = value.strip()
                elif field == "data" and value.endswith("\n"):
                    self.heard.append((name, json.loads(value), time.monotonic()))
                    self._unread.put(self.heard[-1])
        self._unread.put(None)
