"""A stored flip as the phones see it: the call that stands, and how it came about."""

from datetime import datetime

from pydantic import BaseModel, Field

from api.service.verdicts.verdict_view import Availability, availability
from api.store.evidence import EvidenceFiles, Part
from api.store.flips import FlipOverride, FlipRecord, Outline
from api.store.records import Source
from referee.dexterity.flip import Flipped, FlipReason, Permanent
from referee.dexterity.flip_verdict import decide_flip
from referee.dexterity.outcome import Outcome

PLAYERS_CALLS = {
    Outcome.HIT: "The players call it a hit.",
    Outcome.MISSED: "The players call it a miss.",
    Outcome.ILLEGAL: "The players call it illegal, so it does nothing.",
    Outcome.NO_ATTEMPT: "The players say that this was no flip.",
}


class ShownPermanent(BaseModel):
    number: int
    gap_mm: float
    uncertainty_mm: float
    outline: Outline = Field(description="Its corners, as fractions of the evidence picture.")


class FlipView(BaseModel):
    id: str
    created_at: datetime
    source: Source
    game: int
    upload_id: str | None
    revision: int = Field(description="0 when first announced, and one more with each correction or undo.")
    outcome: Outcome
    card: Flipped
    aimed_at: int | None = Field(description="The number of the one permanent that counts (O6).")
    touched: list[Permanent]
    too_close: list[Permanent]
    closest: Permanent | None
    cards_unclear: bool = Field(description="It may also touch a card that could not be made out.")
    permanents: list[ShownPermanent] = Field(description="The cards round it, aimed at or not.")
    height_mm: float | None
    height_uncertainty_mm: float | None
    turned_over: bool | None
    reason: FlipReason
    leaning: Outcome | None
    launch_s: float | None
    rest_s: float | None
    summary: str
    rulings: list[str]
    override: FlipOverride | None
    earlier_override: FlipOverride | None = Field(description="The call that an undo would bring back.")
    measured_outcome: Outcome = Field(description="The camera's call, whatever the players made of it.")
    measured_summary: str
    replay: Availability
    entered: bool = Field(description="The players entered this flip themselves.")
    player: str | None = Field(description="Who flipped, if the players said.")
    shown_at: datetime | None = Field(description="When it was last shown to the whole table.")


def view_of(record: FlipRecord, evidence: EvidenceFiles) -> FlipView:
    measured = decide_flip(record.flip)
    stored = {
        "id": record.id,
        "created_at": record.created_at,
        "source": record.source,
        "game": record.game,
        "upload_id": record.upload_id,
        "revision": record.revision,
        "outcome": record.outcome,
        "permanents": [
            ShownPermanent(
                number=it.number, gap_mm=it.gap_mm, uncertainty_mm=it.uncertainty_mm, outline=outline
            )
            for it, outline in zip(record.flip.permanents, record.outlines, strict=True)
        ],
        "summary": PLAYERS_CALLS[record.outcome] if record.override else measured.summary,
        "override": record.override,
        "earlier_override": record.earlier_overrides[-1] if record.earlier_overrides else None,
        "measured_outcome": measured.outcome,
        "measured_summary": measured.summary,
        "replay": availability(evidence, record.id, Part.REPLAY),
        "entered": record.entered,
        "player": record.player,
        "shown_at": record.shown_at,
    }
    return FlipView.model_validate(measured.to_json() | stored)
