"""Phones that film: one that speaks the protocol from Python, and Chromium with a file for its camera."""

import shutil
import threading
import uuid
from contextlib import contextmanager, suppress
from fractions import Fraction

import av
import cv2
import httpx

from tests import scripted
from tests.media import clip
from vision.video.chunks import HEADER, Chunk

FPS = 30
PHONE_ON_ITS_SIDE = {"viewport": {"width": 844, "height": 390}, "is_mobile": True, "has_touch": True}


def key_frame(picture):
    codec = av.CodecContext.create("libx264", "w")
    codec.height, codec.width = picture.shape[:2]
    codec.pix_fmt, codec.time_base = "yuv420p", Fraction(1, FPS)
    codec.options = {"preset": "ultrafast", "tune": "zerolatency", "threads": "1"}
    return b"".join(map(bytes, codec.encode(av.VideoFrame.from_ndarray(picture, "bgr24"))))


def key_chunks(picture, count, first=0):
    data = key_frame(picture)
    return [Chunk(True, number * 1_000_000 // FPS, data) for number in range(first, first + count)]


def body_of(chunks):
    return b"".join(HEADER.pack(len(each.data), each.is_key, each.time_us) + each.data for each in chunks)


class FilmingPhone:
    """Inside a `with` block it does what the page does, and shows the scripted table."""

    def __init__(self, server, name="Phone"):
        self.path, self.orders = f"/cameras/phones/{uuid.uuid4()}", None
        self.picture, self.in_range = scripted.picture(), True
        self._server, self._name = server, name
        self._sent, self._turn = 0, threading.RLock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_in_touch, daemon=True)

    def __enter__(self):
        self.start_filming()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()

    def start_filming(self):
        self._server.api.put("/cameras/chosen", json={"id": self.call_in()["id"]}).raise_for_status()

    def call_in(self, state="awake"):
        with self._turn:
            self.in_range = state == "awake"
            self.orders = self._server.api.put(self.path, json={"name": self._name, "state": state}).json()
            return self.orders

    def send(self, picture, frames=2):
        with self._turn:
            body, self._sent = body_of(key_chunks(picture, frames, self._sent)), self._sent + frames
            return self._server.api.post(f"{self.path}/video", content=body)

    def show(self, cue):
        self.send(scripted.picture(cue))

    def _keep_in_touch(self):
        while not self._closing.wait(2 / FPS):
            with self._turn, suppress(httpx.HTTPError, RuntimeError):  # the server may be restarting
                if self.in_range:
                    answer = self.send(self.picture)
                    self.orders = answer.json() if answer.is_success else self.call_in()


def write_y4m(path, pictures):
    with path.open("wb") as file:
        for number, picture in enumerate(pictures):
            if number == 0:
                file.write(b"YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C420jpeg\n" % (*picture.shape[1::-1], FPS))
            file.write(b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


def held(name, before_s, after_s):
    """A sample clip's (seconds, picture) pairs at 30 a second, with its first and last pictures held."""
    number, shown = -round(before_s * FPS), None
    for time_s, picture in clip(name):
        while number / FPS < time_s - 0.001:
            yield number / FPS, picture if shown is None else shown
            number += 1
        shown = picture
    for later in range(round(after_s * FPS)):
        yield (number + later) / FPS, shown


def find_chromium():
    """The headless shell if it is there, since it opens a page for half the CPU."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def fake_camera(chromium, y4m):
    """A browser whose camera plays the file in a loop, from when a page opens it."""
    switches = ("device-for-media-stream", "ui-for-media-stream")
    arguments = [*(f"--use-fake-{each}" for each in switches), f"--use-file-for-fake-video-capture={y4m}"]
    browser = chromium.launch(executable_path=find_chromium(), args=arguments)
    try:
        yield browser
    finally:
        browser.close()


def new_phone(browser):
    """Its player has accepted the certificate."""
    return browser.new_context(**PHONE_ON_ITS_SIDE, ignore_https_errors=True).new_page()


def filming_link(server):
    return server.api.post("/cameras/link").raise_for_status().json()["url"]


def start_filming(page):
    page.get_by_role("button", name="Start filming").tap()
