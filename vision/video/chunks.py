"""What a filming phone sends: H.264 frames in Annex B form, each after a header of its own."""

import struct
from dataclasses import dataclass

from vision.video.errors import SourceError

HEADER = struct.Struct(">I?Q")  # the frame's length in bytes, whether it is a key frame, its time in µs
LATEST_TIME_US = 2**53  # the last that a page can count exactly


@dataclass(frozen=True, slots=True)
class Chunk:
    is_key: bool
    time_us: int
    data: bytes


def read_chunks(body: bytes) -> list[Chunk]:
    chunks, start = [], 0
    while start + HEADER.size <= len(body):
        size_bytes, is_key, time_us = HEADER.unpack_from(body, start)
        end = start + HEADER.size + size_bytes
        if not size_bytes or end > len(body) or time_us > LATEST_TIME_US:
            break
        chunks.append(Chunk(is_key, time_us, body[end - size_bytes : end]))
        start = end
    if start != len(body):
        raise SourceError(f"frame {len(chunks) + 1} is cut short, or its header is wrong")
    return chunks
