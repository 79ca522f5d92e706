"""What every kind of call has in common: a measurement, and the verdict on it."""

from collections.abc import Sequence
from dataclasses import fields, replace
from enum import StrEnum
from typing import Any

from referee.dexterity.flip import Flip
from referee.dexterity.flip_verdict import FlipVerdict, decide_flip
from referee.dexterity.named import Named, row_warning
from referee.dexterity.verdict import Verdict

SAME_LAUNCH_S, SAME_DISTANCE_MM = 0.07, 2.0


class Kind(StrEnum):
    JUMP = "jump"
    FLIP = "flip"


Measurement = Verdict | Flip
"""A flip is kept as its facts, so that its ruling can follow the players' word on the card and the aim."""


def kind_of(measurement: Measurement) -> Kind:
    return Kind.FLIP if isinstance(measurement, Flip) else Kind.JUMP


def verdict_on(measurement: Measurement) -> Verdict | FlipVerdict:
    if isinstance(measurement, Flip):
        return decide_flip(measurement)
    warning = row_warning(measurement.row)
    return replace(measurement, summary=f"{measurement.summary} {warning}") if warning else measurement


def names_in(measurement: Measurement) -> Sequence[Named]:
    """One for each card that it rules on: a flip's permanents, or a jump's row."""
    if isinstance(measurement, Flip):
        return measurement.permanents
    return measurement.row or [Named()] * measurement.creatures


def with_names(measurement: Measurement, names: Sequence[Named]) -> Measurement:
    told = [{field.name: getattr(each, field.name) for field in fields(Named)} for each in names]
    if isinstance(measurement, Flip):
        pairs = zip(measurement.permanents, told, strict=True)
        return replace(measurement, permanents=tuple(replace(card, **facts) for card, facts in pairs))
    return replace(measurement, row=tuple(names) if any(each.name for each in names) else ())


def deciding_mm(measurement: Measurement) -> float | None:
    """A jump's margin, or a flip's least gap. None if no such distance was measured."""
    if isinstance(measurement, Flip):
        return min((each.gap_mm for each in measurement.permanents), default=None)
    return measurement.margin_mm


def is_same_throw(first: Measurement, second: Measurement) -> bool:
    """Of two measurements in videos of one length: whether they are alike but for the video's encoding."""

    def agree(one: float | None, other: float | None, slack: float) -> bool:
        return one is other if one is None or other is None else abs(one - other) <= slack

    return (
        kind_of(first) is kind_of(second)
        and agree(first.launch_s, second.launch_s, SAME_LAUNCH_S)
        and agree(deciding_mm(first), deciding_mm(second), SAME_DISTANCE_MM)
    )


def question_about(measurement: Measurement) -> dict[str, Any]:
    """The public JSON of a throw that is in doubt (H13)."""
    return {
        "launch_s": measurement.launch_s,
        "summary": f"Was that a {kind_of(measurement)}?",
        "if_so": verdict_on(measurement).to_json(),
    }
