"""The phones whose filming page is open, and the way from each one's requests to its feed."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from api.service.errors import BusyError, NotFoundError
from vision.video.errors import CameraError, TroubleCode

if TYPE_CHECKING:
    from vision.video.chunks import Chunk
    from vision.video.phone_feed import PhoneFeed

PhoneState = Literal["awake", "asleep", "stopped"]

LISTED_FOR_S = 5.0  # a phone that stands by calls in every second
MOST_PHONES = 16

SILENCES: dict[PhoneState, tuple[TroubleCode, str]] = {
    "awake": ("phone_lost", "No word from the filming phone: check its Wi-Fi"),
    "asleep": ("phone_asleep", "The filming phone is asleep: wake its page"),
    "stopped": ("phone_stopped", "The phone has stopped filming"),
}


@dataclass(frozen=True, slots=True)
class Phone:
    name: str
    state: PhoneState
    heard_from_s: float


@dataclass(frozen=True, slots=True)
class Delivery:
    needs_key: bool
    kept_up: bool


class Phones:
    """Each goes by its spec. Only one has a feed at a time."""

    def __init__(self, clock_s: Callable[[], float] = time.monotonic) -> None:
        self._clock_s = clock_s
        self._lock = threading.Lock()
        self._phones: dict[str, Phone] = {}
        self._feeding: tuple[str, PhoneFeed] | None = None

    def at_hand(self) -> dict[str, str]:
        """The names of those that could film now."""
        with self._lock:
            return {
                spec: phone.name
                for spec, phone in self._phones.items()
                if phone.state == "awake" and self._is_near(phone)
            }

    def call_in(self, spec: str, name: str, state: PhoneState) -> None:
        with self._lock:
            if spec not in self._phones:
                self._make_room()
                name = self._distinct(name)
            else:
                name = self._phones[spec].name
            self._phones[spec] = Phone(name, state, self._clock_s())
            if feed := self._feed_of(spec):
                feed.blame_silence_on(CameraError(*SILENCES[state]))
                if state != "awake":
                    feed.break_off()

    def deliver(self, spec: str, chunks: Sequence[Chunk]) -> Delivery:
        with self._lock:
            if (phone := self._phones.get(spec)) is None:
                raise NotFoundError("this phone has not called in since the server started")
            self._phones[spec] = Phone(phone.name, phone.state, self._clock_s())
            feed = self._feed_of(spec)
        if feed is None:
            return Delivery(needs_key=True, kept_up=True)
        kept_up = feed.put(chunks)
        return Delivery(feed.needs_key, kept_up)

    def open(self, spec: str) -> PhoneFeed:
        from vision.video.phone_feed import PhoneFeed

        with self._lock:
            phone = self._phones.get(spec)
            feed = PhoneFeed(CameraError(*SILENCES[phone.state if phone else "awake"]))
            self._feeding = spec, feed
            return feed

    def _feed_of(self, spec: str) -> PhoneFeed | None:
        if self._feeding and self._feeding[0] == spec and self._feeding[1].is_open:
            return self._feeding[1]
        return None

    def _is_near(self, phone: Phone) -> bool:
        return self._clock_s() - phone.heard_from_s < LISTED_FOR_S

    def _make_room(self) -> None:
        self._phones = {
            spec: phone for spec, phone in self._phones.items() if self._is_near(phone) or self._feed_of(spec)
        }
        if len(self._phones) >= MOST_PHONES:
            raise BusyError(f"{MOST_PHONES} phones have the filming page open already: close it on one")

    def _distinct(self, name: str) -> str:
        taken = {phone.name for phone in self._phones.values() if phone.state != "stopped"}
        names = (name, *(f"{name} {number}" for number in range(2, MOST_PHONES + 1)))
        return next(each for each in names if each not in taken)
