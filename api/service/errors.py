"""The ways in which the table says no. Each message names the cause, for a player to read."""

from typing import Literal

from pydantic import BaseModel

from referee.refusal import Refusal

TapTarget = Literal["devil", "last_creature"]


class TapNeeded(Refusal):
    """The jump can be measured once a player points at this card."""

    def __init__(self, message: str, tap: TapTarget) -> None:
        super().__init__(message)
        self.tap = tap


class NotFoundError(Exception):
    """There is no such thing, or no longer."""


class ConflictError(Exception):
    """The request is sound, but does not fit how things stand."""


class StaleError(ConflictError):
    """The request names a revision that is no longer the newest. `current` is how the thing stands."""

    def __init__(self, message: str, current: BaseModel) -> None:
        super().__init__(message)
        self.current = current


class NotReadyError(Exception):
    """It is being made: ask again in a moment."""


class BusyError(Exception):
    """A queue is full."""
