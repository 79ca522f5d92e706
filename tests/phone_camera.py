"""A phone used as a camera: an MJPEG stream on loopback, which a test can cue, freeze and unplug."""

import queue
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests import scripted

FRAME_S = 1 / 20


class PhoneCamera:
    """Streams inside a `with` block. It shows the scripted table, or else the JPEG that it is given."""

    def __init__(self, resting_jpeg=None):
        self.openings = self.viewers = 0
        self._resting_jpeg = resting_jpeg or scripted.jpeg(scripted.picture())
        self._coming = queue.SimpleQueue()
        self._condition = "working"
        self._closing = threading.Event()
        self._counting = threading.Lock()
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(ConnectionError):
                    camera._respond(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def show(self, cue):
        for each in (cue, cue, None):
            self._coming.put(scripted.jpeg(scripted.picture(each)))

    def unplug(self):
        self._condition = "unplugged"

    def freeze(self):
        self._condition = "frozen"

    def mend(self):
        self._condition = "working"

    def _respond(self, request):
        if self._condition != "working":
            request.send_error(503)
            return
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        with self._counting:
            self.openings, self.viewers = self.openings + 1, self.viewers + 1
        try:
            self._stream(request.wfile)
        finally:
            with self._counting:
                self.viewers -= 1

    def _stream(self, connection):
        while not self._closing.wait(FRAME_S) and self._condition != "unplugged":
            if self._condition == "working":
                try:
                    jpeg = self._coming.get_nowait()
                except queue.Empty:
                    jpeg = self._resting_jpeg
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                connection.write(head + jpeg + b"\r\n")
