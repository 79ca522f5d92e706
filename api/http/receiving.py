"""Streaming a multipart upload to the disk, so that its size costs no memory."""

import asyncio
from pathlib import Path
from typing import BinaryIO

from fastapi import HTTPException, Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.concurrency import run_in_threadpool

from api.service.uploads.uploads import UploadLimits
from api.store.errors import StoreError
from referee.refusal import Refusal

FIELD = b"file"
HOW_TO_SEND = "send one video or photo as multipart/form-data, in a field named `file`"
LONGEST_PART_HEADER = 4096


def declared_size_bytes(request: Request, limits: UploadLimits) -> int:
    """Zero if the client does not say. Too large is refused before any of it is read."""
    size_bytes = int(request.headers.get("content-length", 0))
    _check_size(size_bytes, limits)
    return size_bytes


async def receive_file(request: Request, path: Path, limits: UploadLimits) -> None:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not options.get(b"boundary"):
        raise Refusal(HOW_TO_SEND)
    try:
        with path.open("wb") as file:
            await _pour(request, FileField(options[b"boundary"], file), limits)
    except TimeoutError:
        raise HTTPException(408, f"nothing more of the upload came for {limits.stalled_s:g} s") from None
    except FormParserError:
        raise Refusal(f"the form is malformed: {HOW_TO_SEND}") from None
    except OSError as error:
        raise StoreError(f"cannot keep the upload: {error.strerror}") from error


class FileField:
    """Writes the form's `file` part as it is parsed, and passes over any other."""

    def __init__(self, boundary: bytes, file: BinaryIO) -> None:
        self.complete = False
        self._file = file
        self._header = bytearray()
        self._in_file = False
        self.parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._add_to_header,
                "on_header_value": self._add_to_header,
                "on_header_end": self._end_header,
                "on_part_data": self._add_to_part,
                "on_part_end": self._end_part,
            },
        )

    def _add_to_header(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]
        if len(self._header) > LONGEST_PART_HEADER:
            raise Refusal("the file's name is too long")

    def _end_header(self) -> None:
        header, self._header = bytes(self._header), bytearray()
        if header.lower().startswith(b"content-disposition"):
            self._in_file = parse_options_header(header)[1].get(b"name") == FIELD
            if self._in_file and self.complete:
                raise Refusal(f"the form holds several files: {HOW_TO_SEND}")

    def _add_to_part(self, data: bytes, start: int, end: int) -> None:
        if self._in_file:
            self._file.write(data[start:end])

    def _end_part(self) -> None:
        self.complete |= self._in_file
        self._in_file = False


async def _pour(request: Request, field: FileField, limits: UploadLimits) -> None:
    chunks, size_bytes = request.stream(), 0
    while True:
        async with asyncio.timeout(limits.stalled_s):
            chunk = await anext(chunks, None)
        if chunk is None:
            break
        size_bytes += len(chunk)
        _check_size(size_bytes, limits)
        await run_in_threadpool(field.parser.write, chunk)
    if not field.complete:
        raise Refusal(f"no whole file arrived: {HOW_TO_SEND}")


def _check_size(size_bytes: int, limits: UploadLimits) -> None:
    if size_bytes > limits.size_bytes:
        raise HTTPException(413, f"the upload is larger than the limit of {limits.size_bytes / 1e9:g} GB")
