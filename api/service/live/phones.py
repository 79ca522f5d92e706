"""The phones whose filming page is open, and the way from each one's requests to its feed."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from api.service.errors import BusyError, NotFoundError
from vision.video.errors import CameraError, TroubleCode
from vision.video.specs import is_call

if TYPE_CHECKING:
    from vision.video.chunks import Chunk
    from vision.video.phone_feed import PhoneFeed

PhoneState = Literal["awake", "asleep", "asking", "stopped"]

LISTED_FOR_S = 5.0  # a phone that stands by calls in every second
GONE_AFTER_S = 600.0  # longer than any fault of the Wi-Fi that players would wait out
UNDER_WAY_S = 1.0  # a request may be let in just before the code is renewed, and arrive after
MOST_PHONES = 16

SILENCES: dict[TroubleCode, str] = {
    "phone_lost": "No word from the filming phone: check its Wi-Fi",
    "phone_asleep": "The filming phone is asleep: wake its page",
    "phone_asking": "Tap Allow on the filming phone",
    "phone_stopped": "The phone has stopped filming",
    "phone_shut_out": "The new code shut the filming phone out: scan it there",
    "phone_absent": "The phone that filmed last time is not here",
    "layout_changed": "The call's layout changed: set the box again",
    "call_unshared": "The call is not being shared: open Watch a call on the laptop",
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

    def __init__(self, clock_s: Callable[[], float] = time.time) -> None:
        """The wall clock, because it also counts the week for which a laptop slept."""
        self._clock_s = clock_s
        self._lock = threading.Lock()
        self._phones: dict[str, Phone] = {}
        self._renewed_s = -math.inf
        self._feeding: tuple[str, PhoneFeed] | None = None

    def at_hand(self) -> dict[str, str]:
        """The names of those that could film now."""
        with self._lock:
            return {
                spec: phone.name
                for spec, phone in self._phones.items()
                if phone.state in ("awake", "asking") and self._is_near(phone)
            }

    def call_in(self, spec: str, name: str, state: PhoneState) -> None:
        with self._lock:
            if spec not in self._phones:
                self._make_room()
                name = self._distinct(name)
            else:
                name = self._phones[spec].name
            self._phones[spec] = Phone(name, state, self._clock_s())
            if state != "awake" and (feed := self._feed_of(spec)):
                feed.break_off()

    def shut_out(self) -> None:
        """The pairing code is new. A phone that is heard from later has got in all the same."""
        self._renewed_s = self._clock_s()

    def deliver(self, spec: str, chunks: Sequence[Chunk], *, paused: bool) -> Delivery:
        """What is filmed during a pause is dropped here: in the feed it could outwait the pause."""
        with self._lock:
            if (phone := self._phones.get(spec)) is None:
                raise NotFoundError("this phone has not called in since the server started")
            self._phones[spec] = Phone(phone.name, phone.state, self._clock_s())
            feed = self._feed_of(spec)
        if feed is None:
            return Delivery(needs_key=True, kept_up=True)
        feed.needs_key |= paused
        kept_up = feed.put(() if paused else chunks)
        return Delivery(feed.needs_key, kept_up)

    def open(self, spec: str) -> PhoneFeed:
        from vision.video.phone_feed import PhoneFeed

        with self._lock:
            feed = PhoneFeed(lambda: self._silence_of(spec))
            self._feeding = spec, feed
            return feed

    def _silence_of(self, spec: str) -> CameraError:
        with self._lock:
            code = self._cause_of_silence(self._phones.get(spec))
        if is_call(spec):
            code = "layout_changed" if code == "phone_asking" else "call_unshared"
        return CameraError(code, SILENCES[code])

    def _cause_of_silence(self, phone: Phone | None) -> TroubleCode:
        if phone is None or self._clock_s() - phone.heard_from_s > GONE_AFTER_S:
            return "phone_absent"
        if phone.state == "stopped":
            return "phone_stopped"
        if phone.heard_from_s < self._renewed_s + UNDER_WAY_S:
            return "phone_shut_out"
        if phone.state == "asleep":
            return "phone_asleep"
        return "phone_asking" if phone.state == "asking" and self._is_near(phone) else "phone_lost"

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
