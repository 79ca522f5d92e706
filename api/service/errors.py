"""The ways in which the table says no. Each message names the cause, for a player to read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from referee.refusal import Refusal

if TYPE_CHECKING:
    from pydantic import BaseModel

TapTarget = Literal["devil", "last_creature"]
ConflictCode = Literal["stale", "newer_call", "same_throw", "view_gone"]

DEBUG_VARIABLE = "TABLE_REFEREE_DEBUG"


class TapNeeded(Refusal):
    """The jump can be measured once a player points at this card."""

    def __init__(self, message: str, tap: TapTarget) -> None:
        super().__init__(message)
        self.tap = tap


class NotFoundError(Exception):
    """There is no such thing, or no longer."""


class ConflictError(Exception):
    """The request is sound, but does not fit how things stand. `current` is what it ran into."""

    def __init__(
        self, message: str, code: ConflictCode | None = None, current: BaseModel | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.current = current


class StaleError(ConflictError):
    """The request names a revision that is no longer the newest."""

    def __init__(self, message: str, current: BaseModel) -> None:
        super().__init__(message, "stale", current)


class NotReadyError(Exception):
    """It is being made: ask again in a moment."""


class BusyError(Exception):
    """A queue is full."""


def defect_in_words(error: Exception) -> str:
    detail = " ".join(f"{type(error).__name__}: {error}".split())
    return f"internal error ({detail}); set {DEBUG_VARIABLE}=1 for a traceback to report"
