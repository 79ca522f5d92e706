"""A stored verdict as the phones see it: the call that stands, and how it came about."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from api.store.evidence import EvidenceFiles, Part
from api.store.records import Override, Source, VerdictRecord
from referee.dexterity.facts import Flick
from referee.dexterity.jump import Reason
from referee.dexterity.outcome import Outcome
from referee.wording import counted

Availability = Literal["ready", "pending", "none"]

PLAYERS_CALLS = {
    Outcome.CLEARED: "The players call it cleared over {creatures}: {counters}.",
    Outcome.FAILED: "The players call it failed: no counters.",
    Outcome.ILLEGAL: "The players call it illegal: no counters.",
    Outcome.NO_ATTEMPT: "The players say that this was no attempt.",
}


class Measured(BaseModel):
    """The camera's call, whatever the players made of it."""

    outcome: Outcome
    creatures: int
    counters: int


class VerdictView(BaseModel):
    id: str
    created_at: datetime
    source: Source
    game: int
    upload_id: str | None
    revision: int = Field(description="0 when first announced, and one more with each correction or undo.")
    outcome: Outcome
    creatures: int
    counters: int
    margin_mm: float | None
    uncertainty_mm: float | None
    flick: Flick
    airborne: bool | None
    reason: Reason
    leaning: Outcome | None
    launch_s: float | None
    rest_s: float | None
    summary: str
    rulings: list[str]
    trusted: bool = Field(description="The call rests on the table's trust setting.")
    override: Override | None
    measured: Measured
    measured_summary: str
    remeasured: bool = Field(description="A later measurement lies over the first, and can be undone.")
    can_remeasure: bool = Field(description="There is a stored scene of the cards to measure again.")
    replay: Availability
    entered: bool = Field(description="The players entered this jump themselves.")
    player: str | None = Field(description="Who jumped, if the players said.")
    earlier_override: Override | None = Field(description="The players' call that an undo would bring back.")
    shown_at: datetime | None = Field(description="When it was last shown to the whole table.")


def view_of(record: VerdictRecord, evidence: EvidenceFiles) -> VerdictView:
    measured = record.measured
    stored = {
        "id": record.id,
        "created_at": record.created_at,
        "source": record.source,
        "game": record.game,
        "upload_id": record.upload_id,
        "revision": record.revision,
        "outcome": record.outcome,
        "creatures": record.creatures,
        "counters": record.counters,
        "summary": summary_of(record),
        "override": record.override,
        "measured": measured.to_json(),
        "measured_summary": measured.summary,
        "remeasured": record.remeasured is not None,
        "entered": record.entered,
        "player": record.player,
        "earlier_override": record.earlier_overrides[-1] if record.earlier_overrides else None,
        "shown_at": record.shown_at,
        "can_remeasure": scene_path(record, evidence) is not None,
        "replay": availability(evidence, record.id, Part.REPLAY),
    }
    return VerdictView.model_validate(measured.to_json() | stored)


def availability(evidence: EvidenceFiles, verdict_id: str, video: Part) -> Availability:
    expected = evidence.videos_expected(verdict_id)  # asked first: the mark goes only after the file comes
    if evidence.path(verdict_id, video).exists():
        return "ready"
    return "pending" if expected else "none"


def scene_path(record: VerdictRecord, evidence: EvidenceFiles) -> Path | None:
    """The scene behind the picture shown. Version 1 kept only the first, and measured again in its frame."""
    parts = (Part.REMEASURED_SCENE, Part.SCENE) if record.remeasured else (Part.SCENE,)
    return next(filter(Path.exists, (evidence.path(record.id, part) for part in parts)), None)


def summary_of(record: VerdictRecord) -> str:
    if record.override is None:
        return record.measured.summary
    return PLAYERS_CALLS[record.outcome].format(
        creatures=counted(record.creatures, "creature"), counters=counted(record.counters, "+1/+1 counter")
    )
