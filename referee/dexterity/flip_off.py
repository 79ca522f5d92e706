"""The flip-off that settles a tied match (O8)."""

from collections.abc import Sequence

from referee.dexterity.outcome import Outcome


def up_next(first: Sequence[Outcome], second: Sequence[Outcome]) -> int:
    """0 or 1, from each player's flips so far."""
    return 0 if len(first) <= len(second) else 1


def winner(first: Sequence[Outcome], second: Sequence[Outcome]) -> int | None:
    """0 or 1. A foul hits nothing, and no round counts while an earlier flip is still to be settled."""
    for both in zip(first, second, strict=False):
        if Outcome.UNDECIDED in both:
            return None
        if both.count(Outcome.HIT) == 1:
            return both.index(Outcome.HIT)
    return None
