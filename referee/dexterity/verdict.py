"""A ruling on an observed attempt, in figures and in words."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from referee.dexterity.facts import Attempt, Flick
from referee.dexterity.jump import Call, Jump, Reason, rule, trusted
from referee.dexterity.margin import Margin, measure
from referee.dexterity.named import Named
from referee.dexterity.outcome import Outcome

NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

SENTENCES: dict[Reason, str] = {
    Reason.PAST: "Cleared {creatures} by {distance}: {counters}",
    Reason.SHORT: "Fell {distance} short of clearing {creatures}: no counters",
    Reason.EMPTY_ROW: "No jump: there is no creature in the row",
    Reason.NOT_MOVED: "No attempt: Devil did not move",
    Reason.ROW_TOO_LONG: "Illegal: the row holds more cards than there are other creatures in play",
    Reason.TOOL: "Illegal: a tool launched Devil, and only a hand may; the attempt is still unused",
    Reason.NO_CONTACT: "Illegal: no hand touched Devil; the attempt is still unused",
    Reason.SLIDE: "Illegal: Devil slid and never left the table, so it gets no counters",
    Reason.MODIFIED: "Illegal: Devil may not be weighted, bent or otherwise altered",
    Reason.TOO_CLOSE: "Too close to call, {distance} {side} the line: you decide",
    Reason.HAND_UNSEEN: "Past {creatures} by {distance}, but the flick was not seen: you decide",
    Reason.FLIGHT_UNSEEN: "Past {creatures} by {distance}, but Devil was not seen in the air: you decide",
    Reason.OUT_OF_VIEW: "Devil was not seen at rest on the table: you decide",
    Reason.REST_HIDDEN: "Something hid the place where Devil landed: you decide",
    Reason.REST_UNCLEAR: "Something landed, but Devil's edges could not be made out: you decide",
    Reason.REST_UNSEEN: "The picture ended before Devil was seen to lie still: you decide",
    Reason.ROW_UNCLEAR: "It is not clear where the row ends: you decide",
    Reason.BAD_SETUP: "Devil and the row were not laid out as the rules ask: you decide",
    Reason.CAMERA_MOVED: "The camera lost sight of the row: you decide",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    """Its fields are the public JSON."""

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
    rulings: tuple[str, ...]
    trusted: bool = False
    row: tuple[Named, ...] = ()  # from the start on; empty where no card has a name

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"rulings": list(self.rulings), "row": [asdict(card) for card in self.row]}


def decide(attempt: Attempt, *, trusting: bool = False) -> Verdict:
    """Rule on what was seen. `trusting` takes an unseen hand or flight as legal, and says so."""
    margin = as_reported(measure(attempt.layout))
    jump = Jump(len(attempt.layout.row), margin, attempt.flick, attempt.airborne, doubt=attempt.doubt)
    call = rule(trusted(jump) if trusting else jump)
    took_on_trust = call.outcome is not rule(jump).outcome
    return Verdict(
        outcome=call.outcome,
        creatures=jump.creatures,
        counters=call.counters,
        margin_mm=margin.mm if margin else None,
        uncertainty_mm=margin.uncertainty_mm if margin else None,
        flick=attempt.flick,
        airborne=attempt.airborne,
        reason=call.reason,
        leaning=call.leaning,
        launch_s=None if attempt.launch_s is None else round(attempt.launch_s, 3),
        rest_s=None if attempt.rest_s is None else round(attempt.rest_s, 3),
        summary=summarise(jump, call, took_on_trust=took_on_trust),
        rulings=call.rulings,
        trusted=took_on_trust,
    )


def summarise(jump: Jump, call: Call, *, took_on_trust: bool = False) -> str:
    """One sentence to read out at the table."""
    counters = NUMBER_WORDS[call.counters] if call.counters < len(NUMBER_WORDS) else call.counters
    sentence = SENTENCES[call.reason].format(
        creatures=f"{jump.creatures} creature{'' if jump.creatures == 1 else 's'}",
        counters=f"{counters} +1/+1 counter{'' if call.counters == 1 else 's'}",
        distance=distance_in_words(jump.margin) if jump.margin else "",
        side="past" if call.leaning is Outcome.CLEARED else "short of",
    )
    return sentence + (", taking the flick on trust." if took_on_trust else ".")


def distance_in_words(margin: Margin) -> str:
    """The figures as they were ruled on, never rounded again: "14.2 mm (±1.1)", "2 mm (±0.6)"."""
    distance = f"{abs(margin.mm):g} mm"
    return f"{distance} (±{margin.uncertainty_mm:g})" if margin.uncertainty_mm else distance


def as_reported(margin: Margin | None) -> Margin | None:
    """The one rounding, to tenths. It comes before the ruling, so that the figures shown lead to the call."""
    if margin is None:
        return None
    return Margin(round(margin.mm, 1) or 0.0, math.ceil(margin.uncertainty_mm * 10) / 10)  # never -0.0
