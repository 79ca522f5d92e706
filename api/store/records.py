"""What the store keeps."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from referee.dexterity.calls import Kind, Measurement, kind_of, verdict_on
from referee.dexterity.contortionist import Material
from referee.dexterity.flip_verdict import FlipVerdict
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Flipped
from referee.dexterity.verdict import Verdict

SAME_LENGTH_S = 0.05  # a phone encodes a video anew each time that it is picked


def new_id() -> str:
    return secrets.token_hex(6)


class Source(StrEnum):
    LIVE = "live"
    UPLOAD = "upload"
    REPLAY = "replay"
    PHOTO = "photo"


@dataclass(frozen=True, slots=True)
class Override:
    """The players' call. Without `creatures`, the camera's count of a jump's row stands."""

    outcome: Outcome
    creatures: int | None = None
    note: str | None = None


class SeriesKind(StrEnum):
    FLIP_OFF = "flip_off"
    PRACTICE = "practice"


@dataclass(frozen=True, slots=True)
class SeriesRecord:
    kind: SeriesKind
    player_ids: tuple[str, ...]
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class CallRecord:
    """The camera's first measurement, and the two corrections that can be laid over it and lifted again."""

    original: Measurement
    source: Source
    game: int
    upload_id: str | None = None
    footage_start_s: float = 0.0
    recording_s: float | None = None  # the length of the video that it was found in
    features: dict[str, float | None] = field(default_factory=dict)  # on which the throw was believed
    remeasured: Measurement | None = None
    override: Override | None = None
    revision: int = 0
    entered: bool = False
    player: str | None = None
    earlier_overrides: tuple[Override, ...] = ()  # oldest first, for the undo
    shown_at: datetime | None = None  # when its sender last showed it to the whole table
    series: SeriesRecord | None = None
    id: str = field(default_factory=new_id)
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def kind(self) -> Kind:
        return kind_of(self.original)

    @property
    def measurement(self) -> Measurement:
        return self.remeasured or self.original

    @property
    def filmed(self) -> Measurement:
        """The one whose times are those of its videos."""
        return self.measurement if self.original.launch_s is None else self.original

    @property
    def measured(self) -> Verdict | FlipVerdict:
        return verdict_on(self.measurement)

    @property
    def outcome(self) -> Outcome:
        return (self.override or self.measured).outcome

    @property
    def creatures(self) -> int:
        """In a jump's row."""
        if self.override and self.override.creatures is not None:
            return self.override.creatures
        return self.measurement.creatures if isinstance(self.measurement, Verdict) else 0

    @property
    def counters(self) -> int:
        return self.creatures if self.outcome is Outcome.CLEARED else 0  # J9, J11

    @property
    def margin_mm(self) -> float | None:
        return self.measurement.margin_mm if isinstance(self.measurement, Verdict) else None

    @property
    def in_records(self) -> bool:
        """Whether it counts for its player."""
        if self.series and self.series.kind is SeriesKind.PRACTICE:
            return False
        return isinstance(self.measurement, Verdict) or self.measurement.rules.in_records

    def is_from_video_of(self, length_s: float) -> bool:
        return self.recording_s is not None and abs(self.recording_s - length_s) < SAME_LENGTH_S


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
    player_id: str | None = None  # whose throws they are
    repeated: tuple[str, ...] = ()  # the calls and questions that an earlier sending of the same video gave
    id: str = field(default_factory=new_id)

    def failed(self, cause: str) -> "UploadRecord":
        return replace(self, status=UploadStatus.ERROR, error=cause)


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
