"""A ruling on an observed flip, in figures and in words."""

from dataclasses import asdict, dataclass
from typing import Any

from referee.dexterity.flip import (
    LEAST_HEIGHT_MM,
    Flip,
    FlipCall,
    Flipped,
    FlipReason,
    Permanent,
    cited,
    rule,
)
from referee.dexterity.named import orb_effect, star_effect
from referee.dexterity.outcome import Outcome
from referee.dexterity.verdict import distance_in_words
from referee.wording import counted, listed

NAMES = {Flipped.ORB: "the Orb", Flipped.STAR: "the Star"}
EFFECTS_BY_NAME = {Flipped.ORB: orb_effect, Flipped.STAR: star_effect}
SENTENCES: dict[FlipReason, str] = {
    FlipReason.TOUCHING: "Hit: {it} lies on {touched}",
    FlipReason.APART: "Missed: {it} {apart}",
    FlipReason.LOW: "Illegal: {it} was let go {height} above the table, which is under a foot",
    FlipReason.FLAT: "Illegal: {it} did not turn over, so it does nothing",
    FlipReason.TOO_CLOSE: "Too close to call for {nearest}, {gap}: you decide",
    FlipReason.CARDS_UNCLEAR: "A card beside {it} could not be made out: you decide",
    FlipReason.REST_UNCLEAR: "Something landed, but {it}'s edges could not be made out: you decide",
    FlipReason.REST_UNSEEN: "The picture ended before {it} was seen to lie still: you decide",
    FlipReason.OUT_OF_VIEW: "The camera did not see {it} come to rest: you decide",
}


@dataclass(frozen=True, slots=True)
class FlipVerdict:
    """Its fields are the public JSON."""

    outcome: Outcome
    card: Flipped
    aimed_at: int | None
    touched: list[Permanent]
    too_close: list[Permanent]
    closest: Permanent | None
    cards_unclear: bool
    height_mm: float | None
    height_uncertainty_mm: float | None
    turned_over: bool | None
    reason: FlipReason
    leaning: Outcome | None
    launch_s: float | None
    rest_s: float | None
    summary: str
    rulings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"rulings": list(self.rulings)}


def decide_flip(flip: Flip) -> FlipVerdict:
    call = rule(flip)
    height_seen = flip.is_low or (flip.height_mm or 0) >= LEAST_HEIGHT_MM
    return FlipVerdict(
        outcome=call.outcome,
        card=flip.card,
        aimed_at=flip.aim,
        touched=flip.touched,
        too_close=flip.too_close,
        closest=flip.closest,
        cards_unclear=flip.cards_unclear and flip.aim is None,
        height_mm=flip.height_mm if height_seen else None,
        height_uncertainty_mm=flip.height_uncertainty_mm if height_seen else None,
        turned_over=flip.turned_over,
        reason=call.reason,
        leaning=call.leaning,
        launch_s=flip.launch_s,
        rest_s=flip.rest_s,
        summary=_summary(flip, call),
        rulings=cited(flip, call),
    )


def gap_in_words(permanent: Permanent) -> str:
    return f"{distance_in_words(permanent.gap)} {'apart' if permanent.gap_mm > 0 else 'overlap'}"


def _named(permanent: Permanent, *, aimed: bool) -> str:
    """By its number in the evidence picture."""
    return f"card {permanent.number}" + (" (the one aimed at)" if aimed else "")


def _summary(flip: Flip, call: FlipCall) -> str:
    """One sentence to read out at the table."""
    closest, aimed = flip.closest, flip.aim is not None
    touched = counted(len(flip.touched), "card")
    if len(flip.touched) == 1:
        touched = f"{_named(flip.touched[0], aimed=aimed)}, by {distance_in_words(flip.touched[0].gap)}"
    nearest = _named(closest, aimed=aimed) if closest else ""
    if closest and closest.name:
        nearest = f"{closest.name}, {nearest}"
    height = f"{flip.height_mm or 0:.0f} mm (±{flip.height_uncertainty_mm or 0:.0f})"
    sentence = SENTENCES[call.reason].format(
        it=NAMES[flip.card],
        touched=touched,
        apart=f"lies {distance_in_words(closest.gap)} from {nearest}" if closest else "touches no card",
        nearest=nearest,
        gap=gap_in_words(closest) if closest else "",
        height=height,
    )
    if call.outcome is Outcome.HIT:
        if flip.too_close:
            sentence += f", with {len(flip.too_close)} more too close to call"
        if flip.cards_unclear and not aimed:
            sentence += ", and may touch one that could not be made out"
    unseen = [name for name, fact in (("height", flip.is_low), ("turn", flip.turned_over)) if fact is None]
    if unseen and call.outcome in (Outcome.HIT, Outcome.MISSED):  # H10
        sentence += f"; its {listed(unseen)} {'was' if len(unseen) == 1 else 'were'} not seen"
        if flip.is_low is None and flip.height_mm is not None:
            sentence += f" well enough: it was let go at {height}"
    effect = EFFECTS_BY_NAME[flip.card](flip.touched) if call.outcome is Outcome.HIT else ""
    return f"{sentence}. {effect}".rstrip()
