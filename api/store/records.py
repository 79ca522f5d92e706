"""What the store keeps."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from referee.dexterity.contortionist import Material
from referee.dexterity.flip import Flipped
from referee.dexterity.outcome import Outcome
from referee.dexterity.verdict import Verdict


def new_id() -> str:
    return secrets.token_hex(6)


class Source(StrEnum):
    LIVE = "live"
    UPLOAD = "upload"
    REPLAY = "replay"
    PHOTO = "photo"


@dataclass(frozen=True, slots=True)
class Override:
    """The players' call. Without `creatures`, the camera's count stands."""

    outcome: Outcome
    creatures: int | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class VerdictRecord:
    """The camera's first verdict, and the two corrections that can be laid over it and lifted again."""

    original: Verdict
    source: Source
    game: int
    upload_id: str | None = None
    footage_start_s: float = 0.0
    remeasured: Verdict | None = None
    override: Override | None = None
    revision: int = 0
    entered: bool = False
    player: str | None = None
    earlier_overrides: tuple[Override, ...] = ()  # oldest first, for the undo
    shown_at: datetime | None = None  # when its sender last showed it to the whole table
    id: str = field(default_factory=new_id)
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def measured(self) -> Verdict:
        return self.remeasured or self.original

    @property
    def outcome(self) -> Outcome:
        return (self.override or self.measured).outcome

    @property
    def creatures(self) -> int:
        if self.override is None or self.override.creatures is None:
            return self.measured.creatures
        return self.override.creatures

    @property
    def counters(self) -> int:
        return self.creatures if self.outcome is Outcome.CLEARED else 0  # J9, J11


class UploadStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class UploadRecord:
    status: UploadStatus = UploadStatus.QUEUED
    kind: Literal["video", "photo"] | None = None
    error: str | None = None
    hint: str | None = None
    warnings: tuple[str, ...] = ()
    photo_only: bool = False  # a video is refused, not judged
    flipped: Flipped | None = None  # the video is of this card's flips, not of jumps
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class ContortionistRecord:
    owner: str
    made_of: Material = Material.PRINTED
    folds: int = 0
    counters: int = 0
    earlier_folds: tuple[int, ...] = ()
    camera_folds: int | None = None
    revision: int = 0
    removed_at: datetime | None = None  # it is kept until the next game, so that it can be put back
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class PlayerRecord:
    id: str
    name: str
    away: bool = False
