"""A ruling on an observed flip, in figures and in words."""

from dataclasses import asdict, dataclass
from typing import Any

from referee.dexterity.facts import Met
from referee.dexterity.flip import LEAST_HEIGHT_MM, Flip, FlipCall, FlipReason, Permanent, cited, rule
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Aim, Flipped, GoesBy
from referee.dexterity.verdict import distance_in_words
from referee.wording import counted, listed

MET = {Met.SKIDDED: "skidded over", Met.MOVED: "moved", Met.MAYBE: "may have grazed"}
SENTENCES: dict[FlipReason, str] = {
    FlipReason.TOUCHING: "Hit: {it} {touched}",
    FlipReason.APART: "Missed: {it} {apart}",
    FlipReason.FACE_UP: "Landed: {it} lies face up",
    FlipReason.FACE_DOWN: "Flopped: {it} lies face down",
    FlipReason.LOW: "Illegal: {it} was let go {height} above the table, which is under a foot",
    FlipReason.FLAT: "Illegal: {it} did not turn over, so it does nothing",
    FlipReason.TOO_CLOSE: "{doubtful}: you decide",
    FlipReason.CARDS_UNCLEAR: "A card beside {it} could not be made out: you decide",
    FlipReason.FACE_UNCLEAR: "It is not clear which way up {it} lies: you decide",
    FlipReason.WAY_UNSEEN: "The camera did not see what {it} met on its way: you decide",
    FlipReason.NOT_AIMED: "Only what was chosen counts: say what {it} was aimed at",
    FlipReason.REST_UNCLEAR: "Something landed, but the edges of {it} could not be made out: you decide",
    FlipReason.REST_UNSEEN: "The picture ended before {it} was seen to lie still: you decide",
    FlipReason.OUT_OF_VIEW: "The camera did not see {it} come to rest: you decide",
}


@dataclass(frozen=True, slots=True)
class FlipVerdict:
    """Its fields are the public JSON."""

    outcome: Outcome
    card: Flipped
    aimed_at: int | list[int] | None
    touched: list[Permanent]
    too_close: list[Permanent]
    closest: Permanent | None
    cards_unclear: bool
    height_mm: float | None
    height_uncertainty_mm: float | None
    turned_over: bool | None
    face_up: bool | None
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
        aimed_at=(list(flip.aim) or None) if flip.rules.aim is Aim.SEVERAL else next(iter(flip.aim), None),
        touched=flip.touched,
        too_close=flip.too_close,
        closest=flip.closest,
        cards_unclear=flip.may_touch_others,
        height_mm=flip.height_mm if height_seen else None,
        height_uncertainty_mm=flip.height_uncertainty_mm if height_seen else None,
        turned_over=flip.turned_over,
        face_up=flip.face_up,
        reason=call.reason,
        leaning=call.leaning,
        launch_s=flip.launch_s,
        rest_s=flip.rest_s,
        summary=_summary(flip, call),
        rulings=cited(flip, call),
    )


def gap_in_words(permanent: Permanent) -> str:
    return f"{distance_in_words(permanent.gap)} {'apart' if permanent.gap_mm > 0 else 'overlap'}"


def _named(permanent: Permanent, flip: Flip) -> str:
    """By its number in the evidence picture."""
    return f"card {permanent.number}" + (" (the one chosen)" if len(flip.aim) == 1 else "")


def _in_full(permanent: Permanent, flip: Flip) -> str:
    return f"{permanent.name}, {_named(permanent, flip)}" if permanent.name else _named(permanent, flip)


def _touched(flip: Flip) -> str:
    if len(flip.touched) != 1:
        verb = "touched" if flip.rules.goes_by is GoesBy.WAY else "lies on"
        return f"{verb} {counted(len(flip.touched), 'card')}"
    [card] = flip.touched
    if card.met and not card.gap.surely_short:
        return f"{MET[card.met]} {_named(card, flip)}"
    return f"lies on {_named(card, flip)}, by {distance_in_words(card.gap)}"


def _doubtful(flip: Flip) -> str:
    if (card := min(flip.too_close, key=lambda each: abs(each.gap_mm), default=None)) is None:
        return ""
    if card.gap.surely_past:
        return f"On its way, {flip.rules.it} {MET[Met.MAYBE]} {_in_full(card, flip)}"
    return f"Too close to call for {_in_full(card, flip)}, {gap_in_words(card)}"


def _summary(flip: Flip, call: FlipCall) -> str:
    """One sentence to read out at the table, and what follows from it."""
    rules, closest, unseen = flip.rules, flip.closest, flip.unseen
    height = f"{flip.height_mm or 0:.0f} mm (±{flip.height_uncertainty_mm or 0:.0f})"
    sentence = SENTENCES[call.reason].format(
        it=rules.it,
        touched=_touched(flip),
        apart=f"lies {distance_in_words(closest.gap)} from {_in_full(closest, flip)}"
        if closest
        else "touches no card",
        doubtful=_doubtful(flip),
        height=height,
    )
    if call.outcome is Outcome.HIT:
        if flip.too_close:
            sentence += f", with {len(flip.too_close)} more too close to call"
        if flip.may_touch_others:
            sentence += ", and may touch one that could not be made out"
    if unseen and call.outcome not in (Outcome.UNDECIDED, Outcome.ILLEGAL):  # H10
        sentence += f"; its {listed(unseen)} {'was' if len(unseen) == 1 else 'were'} not seen"
        if "height" in unseen and flip.height_mm is not None:
            sentence += f" well enough: it was let go at {height}"
    failed = call.outcome in (Outcome.FLOPPED, Outcome.ILLEGAL)
    effect = (
        rules.effect(flip.touched) if call.outcome is Outcome.HIT else rules.if_it_fails if failed else ""
    )
    return f"{sentence}. {effect}".rstrip()
