"""Fetching Scryfall's bulk file of Oracle cards."""

import json
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from importlib.metadata import version
from typing import IO
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import truststore

from referee.refusal import Refusal

BULK_TYPE = "oracle_cards"
PATIENCE_S = 30.0
PIECE_BYTES = 1 << 18
LARGEST_LISTING_BYTES = 1_000_000
LARGEST_FILE_BYTES = 2_000_000_000  # ten times the Oracle cards, unpacked


def download(listing_url: str, into: IO[bytes], on_progress: Callable[[float], None]) -> None:
    """The file's address changes daily, so the listing is asked for it. Raises Refusal."""
    with opened(listing_url, "application/json") as response:
        file_url = _file_url(response.read(LARGEST_LISTING_BYTES), listing_url)
    for piece, share in _pieces(file_url):
        into.write(piece)
        on_progress(share)


def _pieces(url: str) -> Iterator[tuple[bytes, float]]:
    with opened(url, "*/*") as response:
        promised_bytes, received_bytes = response.length or 0, 0
        while piece := response.read(PIECE_BYTES):
            received_bytes += len(piece)
            if received_bytes > LARGEST_FILE_BYTES:
                raise Refusal(f"{url} is larger than the limit of {LARGEST_FILE_BYTES / 1e9:g} GB")
            yield piece, received_bytes / promised_bytes if promised_bytes else 0.0
        if received_bytes < promised_bytes:
            raise Refusal(f"the download of {url} broke off")


def _file_url(listing: bytes, listing_url: str) -> str:
    try:
        listed = json.loads(listing)
        [entry] = (each for each in listed.get("data", [listed]) if each["type"] == BULK_TYPE)
        return str(entry.get("jsonl_download_uri") or entry["download_uri"])
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refusal(f"{listing_url} does not list a file of Oracle cards") from error


@contextmanager
def opened(url: str, accept: str, json_body: bytes | None = None) -> Iterator[HTTPResponse]:
    """With a body, it is a POST. Raises Refusal, whose cause is the HTTPError if there was one."""
    # Scryfall refuses a request that lacks either header, or has a library's own User-Agent.
    headers = {"User-Agent": f"TableReferee/{version('table-referee')}", "Accept": accept}
    headers |= {"Content-Type": "application/json"} if json_body else {}
    # The system's own certificates: python.org's Python for macOS comes with none.
    trusting = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise Refusal(f"{url} is not a web address")
        with urlopen(Request(url, json_body, headers), timeout=PATIENCE_S, context=trusting) as response:
            yield response
    except HTTPError as error:
        raise Refusal(f"{url} answered with error {error.code} ({error.reason})") from error
    except URLError as error:
        cause = getattr(error.reason, "strerror", None) or error.reason
        raise Refusal(f"{url} cannot be reached ({cause})") from error
    except TimeoutError as error:
        raise Refusal(f"{url} fell silent for {PATIENCE_S:g} s") from error
    except (HTTPException, OSError) as error:
        raise Refusal(f"the download of {url} broke off") from error
    except ValueError as error:
        raise Refusal(f"{url} is not a web address") from error
