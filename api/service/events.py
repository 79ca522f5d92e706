"""Telling every phone what changed, without ever waiting for one."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pydantic import BaseModel

MAX_UNREAD = 256  # minutes of a busy table; a phone that far behind reconnects and catches up


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    json: str


class Listener:
    """One phone's unread events. It lives on an event loop, and is posted to from any thread."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._unread: asyncio.Queue[Event | None] = asyncio.Queue()
        self._ended = False

    def post(self, event: Event | None) -> None:
        with suppress(RuntimeError):  # the loop has closed, and nobody is left to tell
            self._loop.call_soon_threadsafe(self._receive, event)

    async def next(self) -> Event | None:
        """None ends the stream."""
        return await self._unread.get()

    def _receive(self, event: Event | None) -> None:
        if not self._ended:
            self._ended = event is None or self._unread.qsize() >= MAX_UNREAD
            self._unread.put_nowait(None if self._ended else event)


class Events:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: set[Listener] = set()
        self._states: dict[str, Event] = {}

    def announce(self, name: str, news: BaseModel) -> None:
        """For those who are listening now."""
        with self._lock:
            self._post(Event(name, news.model_dump_json()))

    def set_state(self, name: str, state: BaseModel) -> None:
        """Sent if it differs from the last of that name, and to each later listener as it joins."""
        event = Event(name, state.model_dump_json())
        with self._lock:
            if self._states.get(name) != event:
                self._states[name] = event
                self._post(event)

    def end_state(self, name: str) -> None:
        """Later listeners get no such state, and those listening now get the event `NAME_ended`."""
        with self._lock:
            if self._states.pop(name, None):
                self._post(Event(f"{name}_ended", "{}"))

    def hang_up(self) -> None:
        with self._lock:
            self._post(None)

    @contextmanager
    def listening(self) -> Iterator[Listener]:
        listener = Listener()
        with self._lock:
            for state in self._states.values():
                listener.post(state)
            self._listeners.add(listener)
        try:
            yield listener
        finally:
            # No lock: a dropped stream may be ended by the garbage collector, in a thread that holds it.
            self._listeners.discard(listener)

    def _post(self, event: Event | None) -> None:
        for listener in self._listeners.copy():
            listener.post(event)
