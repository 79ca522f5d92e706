"""Cameras that play a film in real time to a server on loopback, whichever release that is."""

import time
import uuid
from contextlib import contextmanager
from fractions import Fraction
from threading import Event

import av
import cv2

from tests.filming import FPS, body_of
from tests.vision.video.doubles import serving
from vision.video.chunks import Chunk

SIZE_PX = (1280, 720)
KEY_EVERY, SENT_AT_ONCE = 60, 2  # frames, as the filming page does


def at_30_fps(timed_pictures):
    number = 0
    for time_s, picture in timed_pictures:
        while number / FPS <= time_s + 0.001:
            number += 1
            yield cv2.resize(picture, SIZE_PX)


def as_jpegs(pictures):
    return [cv2.imencode(".jpg", each, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for each in pictures]


def as_chunks(pictures):
    codec = av.CodecContext.create("libx264", "w")
    (codec.width, codec.height), codec.pix_fmt, codec.time_base = SIZE_PX, "yuv420p", Fraction(1, FPS)
    codec.bit_rate, codec.gop_size = 4_000_000, KEY_EVERY
    codec.options = {"preset": "veryfast", "tune": "zerolatency", "profile": "baseline", "threads": "1"}
    packets = (
        packet for each in pictures for packet in codec.encode(av.VideoFrame.from_ndarray(each, "bgr24"))
    )
    return [Chunk(it.is_keyframe, number * 1_000_000 // FPS, bytes(it)) for number, it in enumerate(packets)]


def paced(items, each_s):
    started_s = time.monotonic()
    for number, item in enumerate(items):
        time.sleep(max(0.0, started_s + number * each_s - time.monotonic()))
        yield item


class Webcam:
    """An MJPEG stream that shows one picture until it is told to play."""

    def __init__(self, jpeg):
        self.jpeg, self._changed = jpeg, Event()

    @contextmanager
    def streaming(self):
        with serving(self._respond) as (url, _):
            yield url

    def play(self, jpegs):
        for self.jpeg in paced(jpegs, 1 / FPS):
            self._changed.set()

    def _respond(self, request, closing):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        while not closing.is_set():
            self._changed.wait(1.5 / FPS)
            self._changed.clear()
            jpeg = self.jpeg
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            request.wfile.write(head + jpeg + b"\r\n")


def film_with_a_new_phone(server, chunks):
    path = f"/cameras/phones/{uuid.uuid4()}"
    camera_id = server.api.put(path, json={"name": "Phone"}).raise_for_status().json()["id"]
    server.api.put("/cameras/chosen", json={"id": camera_id}).raise_for_status()
    time.sleep(0.4)  # until its feed is open, or its first key frame is lost
    for at in paced(range(0, len(chunks), SENT_AT_ONCE), SENT_AT_ONCE / FPS):
        server.api.post(f"{path}/video", content=body_of(chunks[at : at + SENT_AT_ONCE]))
    server.api.put(path, json={"name": "Phone", "state": "stopped"})
