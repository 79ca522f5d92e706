"""Stand-ins for cameras: a phone's stream on loopback, and a webcam behind OpenCV."""

import ssl
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from tests.media import quartered
from vision.video import webcam
from vision.video.cameras import Camera

FRAME_S = 1 / 30


@contextmanager
def serving(respond, certificate=None):
    """Yields the server's URL and the list of paths that it was asked for."""
    asked, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            with suppress(ConnectionError, ssl.SSLError):
                respond(self, closing)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}", asked
        finally:
            closing.set()
            server.shutdown()


def mjpeg(frames=10_000, *, then_freeze=False, frame_s=FRAME_S):
    jpeg = cv2.imencode(".jpg", quartered())[1].tobytes()
    part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)

    def respond(request, closing):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for _ in range(frames):
            request.wfile.write(part)
            if closing.wait(frame_s):
                return
        if then_freeze:
            closing.wait()

    return respond


def document(body, status=200, content_type="application/octet-stream"):
    def respond(request, _):
        request.send_response(status)
        request.send_header("Content-Type", content_type)
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        request.wfile.write(body)

    return respond


class FakeCapture:
    """Gives `frames` pictures. Then it fails, as when unplugged, or blocks until `thaw` is set."""

    def __init__(self, frames=10_000, *, opens=True, then_freeze=False, picture=None, frame_s=FRAME_S):
        self.frame_s = frame_s
        self.picture = quartered() if picture is None else picture
        self.frames, self.opens, self.then_freeze = frames, opens, then_freeze
        self.settings, self.has_mjpeg = {}, True
        self.thaw, self.released = threading.Event(), threading.Event()

    def plug_in(self, monkeypatch):
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: self)
        monkeypatch.setattr(webcam, "list_cameras", lambda: [Camera(0, "Desk camera")])
        return self

    def isOpened(self):  # noqa: N802 (OpenCV's name)
        return self.opens

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        return self.settings.get(setting, 0) if self.has_mjpeg else 0

    def grab(self):
        self.frames -= 1
        if self.frames >= 0:
            time.sleep(self.frame_s)
        elif self.then_freeze:
            self.thaw.wait()
        return self.frames >= 0

    def retrieve(self):
        if self.settings.get(cv2.CAP_PROP_CONVERT_RGB) == 0:  # one row of bytes, as Video4Linux gives them
            assert self.has_mjpeg
            return True, cv2.imencode(".jpg", self.picture)[1].reshape(1, -1)
        return True, self.picture.copy()

    def read(self):
        """As OpenCV's, it goes by whether a picture was allocated, and not by what `retrieve` said."""
        return (True, self.retrieve()[1]) if self.grab() else (False, None)

    def release(self):
        self.released.set()
