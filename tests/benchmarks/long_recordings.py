"""Long recordings, made in seconds by repeating encoded parts: the decoder still has every frame to do.

python -m tests.benchmarks.long_recordings still|jumps OUT.mp4 AMOUNT
"""

import sys
from itertools import cycle, islice
from pathlib import Path

import av
import cv2

from tests.media import clip, encode

JUMP = "glove-clears.mp4"
FPS = 30
STILL_PART_S = 5
BEFORE_THE_HAND_S = 0.4
ORDINARY_H264 = {"preset": "veryfast", "crf": "23", "bf": "0"}


def still(path, minutes):
    """The sample's first frames, back and forth with their own noise, and then its jump. 720p30."""
    opening = [picture for _, picture in clip(JUMP, end_s=BEFORE_THE_HAND_S)]
    pictures = islice(cycle(opening + opening[-2:0:-1]), STILL_PART_S * FPS)
    timed = ((number / FPS, picture) for number, picture in enumerate(pictures))
    waiting = encode(path.with_stem("waiting"), timed, options=ORDINARY_H264)
    jump = encode(path.with_stem("jump"), clip(JUMP), options=ORDINARY_H264)
    join(path, [waiting] * round(minutes * 60 / STILL_PART_S) + [jump])


def jumps(path, count):
    """The sample's jump, again and again. 1080p30."""
    enlarged = ((time_s, cv2.resize(picture, (1920, 1080))) for time_s, picture in clip(JUMP))
    join(path, [encode(path.with_stem("jump"), enlarged, options=ORDINARY_H264)] * round(count))


def join(path, parts):
    with av.open(str(path), "w") as joined:
        stream, number = None, 0
        for part in parts:
            with av.open(str(part)) as container:
                stream = stream or joined.add_stream_from_template(container.streams.video[0])
                for packet in filter(lambda packet: packet.size, container.demux(video=0)):
                    packet.pts = packet.dts = round(number / FPS / packet.time_base)
                    packet.stream, number = stream, number + 1
                    joined.mux(packet)


if __name__ == "__main__":
    {"still": still, "jumps": jumps}[sys.argv[1]](Path(sys.argv[2]), float(sys.argv[3]))
