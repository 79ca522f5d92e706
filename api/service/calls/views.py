"""A stored call as the phones see it: the call that stands, and how it came about."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from api.store.evidence import EvidenceFiles, Part
from api.store.records import CallRecord, Override, SeriesKind, Source
from api.store.store import Store
from referee.dexterity.calls import Kind
from referee.dexterity.facts import Flick
from referee.dexterity.flip import Flip, FlipReason, Permanent, ShownAt
from referee.dexterity.jump import Reason
from referee.dexterity.named import Named
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Flipped
from referee.wording import counted

Availability = Literal["ready", "pending", "none"]

PLAYERS_CALLS = {
    Outcome.CLEARED: "The players call it cleared over {creatures}: {counters}.",
    Outcome.FAILED: "The players call it failed: no counters.",
    Outcome.HIT: "The players call it a hit.",
    Outcome.MISSED: "The players call it a miss.",
    Outcome.LANDED: "The players say that it landed face up.",
    Outcome.FLOPPED: "The players say that it landed face down.",
    Outcome.ILLEGAL: "The players call it illegal: {nothing}.",
    Outcome.NO_ATTEMPT: "The players say that this was no attempt.",
}
NOTHING = {Kind.JUMP: "no counters", Kind.FLIP: "it does nothing"}


class _CallView(BaseModel):
    id: str
    created_at: datetime
    source: Source
    game: int
    upload_id: str | None
    revision: int = Field(description="0 when first announced, and one more with each correction or undo.")
    outcome: Outcome
    leaning: Outcome | None
    launch_s: float | None
    rest_s: float | None
    summary: str
    rulings: list[str]
    override: Override | None
    earlier_override: Override | None = Field(description="The players' call that an undo would bring back.")
    measured_outcome: Outcome = Field(description="The camera's call, whatever the players made of it.")
    measured_summary: str
    replay: Availability
    entered: bool = Field(description="The players entered it themselves.")
    player: str | None = Field(description="Who threw, if the players said.")
    player_id: str | None
    shown_at: datetime | None = Field(description="When it was last shown to the whole table.")


class Measured(BaseModel):
    """The camera's call, whatever the players made of it."""

    outcome: Outcome
    creatures: int
    counters: int


class VerdictView(_CallView):
    kind: Literal[Kind.JUMP]
    reason: Reason
    creatures: int
    counters: int
    margin_mm: float | None
    uncertainty_mm: float | None
    flick: Flick
    airborne: bool | None
    trusted: bool = Field(description="The call rests on the table's trust setting.")
    row: list[Named] = Field(description="Its cards from the start on. Empty where none has a name.")
    measured: Measured
    remeasured: bool = Field(description="A later measurement lies over the first, and can be undone.")
    can_remeasure: bool = Field(description="There is a stored scene of the cards to measure again.")


class ShownPermanent(BaseModel):
    number: int
    gap_mm: float
    uncertainty_mm: float
    outline: ShownAt = Field(description="Its corners, as fractions of the evidence picture.")


class FlipView(_CallView):
    kind: Literal[Kind.FLIP]
    reason: FlipReason
    card: Flipped
    aimed_at: int | list[int] | None = Field(
        description="The number of the one permanent that counts, or for Falling Star a list."
    )
    touched: list[Permanent]
    too_close: list[Permanent]
    closest: Permanent | None
    cards_unclear: bool = Field(description="It may also touch a card that could not be made out.")
    permanents: list[ShownPermanent] = Field(description="The cards in its picture, aimed at or not.")
    height_mm: float | None
    height_uncertainty_mm: float | None
    turned_over: bool | None
    face_up: bool | None
    series: SeriesKind | None


CallView = Annotated[VerdictView | FlipView, Field(discriminator="kind")]


def view_of(record: CallRecord, store: Store) -> CallView:
    return views_of([record], store)[0]


def views_of(records: Iterable[CallRecord], store: Store) -> list[CallView]:
    player_ids: dict[str | None, str] = {player.name: player.id for player in store.players.all()}
    return [_view(record, player_ids.get(record.player), store.evidence) for record in records]


def availability(evidence: EvidenceFiles, call_id: str, video: Part) -> Availability:
    expected = evidence.videos_expected(call_id)  # asked first: the mark goes only after the file comes
    if evidence.path(call_id, video).exists():
        return "ready"
    return "pending" if expected else "none"


def summary_of(record: CallRecord) -> str:
    if record.override is None:
        return record.measured.summary
    return PLAYERS_CALLS[record.outcome].format(
        creatures=counted(record.creatures, "creature"),
        counters=counted(record.counters, "+1/+1 counter"),
        nothing=NOTHING[record.kind],
    )


def _view(record: CallRecord, player_id: str | None, evidence: EvidenceFiles) -> CallView:
    measured = record.measured.to_json()
    as_stored = ("id", "kind", "created_at", "source", "game", "upload_id", "revision", "outcome", "override")
    fields: dict[str, Any] = {
        **measured,
        **{name: getattr(record, name) for name in (*as_stored, "entered", "player", "shown_at")},
        "summary": summary_of(record),
        "earlier_override": record.earlier_overrides[-1] if record.earlier_overrides else None,
        "measured_outcome": measured["outcome"],
        "measured_summary": measured["summary"],
        "replay": availability(evidence, record.id, Part.REPLAY),
        "player_id": player_id,
    }
    if isinstance(flip := record.measurement, Flip):
        return FlipView(
            **fields, series=record.series.kind if record.series else None, permanents=_shown_permanents(flip)
        )
    fields |= {"creatures": record.creatures, "counters": record.counters}
    return VerdictView(
        **fields,
        measured=Measured.model_validate(measured),
        remeasured=record.remeasured is not None,
        can_remeasure=bool(evidence.kept(record, Part.SCENE)),
    )


def _shown_permanents(flip: Flip) -> list[ShownPermanent]:
    return [
        ShownPermanent(number=it.number, gap_mm=it.gap_mm, uncertainty_mm=it.uncertainty_mm, outline=outline)
        for it, outline in zip(flip.permanents, flip.outlines, strict=True)
    ]
