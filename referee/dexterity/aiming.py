"""Which cards a flip may be aimed at (O6, O7, P2)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from referee.dexterity.flip import Flip
from referee.dexterity.thrown_cards import CARDS, Aim, Flipped
from referee.refusal import Refusal

TOUCHING_SHARE = 0.05  # cards that lie edge to edge share a sliver in any picture
AIMED = {
    Aim.NONE: "not aimed at any card",
    Aim.ONE: "aimed at one card, not at a list",
    Aim.SEVERAL: "aimed at a list of cards, even if there is only one",
}


def aimed(flip: Flip, card: Flipped, aim: int | list[int] | None, *, keep: bool) -> Flip:
    """An aim lies dormant while the card is aimed in another way. With `keep`, another card inherits it."""
    check_aim(card, aim)
    numbers = sorted({aim} if isinstance(aim, int) else set(aim or ()))
    if unknown := set(numbers) - {each.number for each in flip.permanents}:
        raise Refusal(f"this flip has no card number {min(unknown)}")
    check_apart([each.corners for each in flip.permanents if each.number in numbers])
    if CARDS[card].aim is Aim.NONE or (keep and card is not flip.card):
        return replace(flip, card=card)
    flip = replace(flip, card=card, needs_aim=flip.needs_aim and bool(numbers))
    if CARDS[card].aim is Aim.SEVERAL:
        return replace(flip, chosen=tuple(numbers))
    return replace(flip, aimed_at=next(iter(numbers), None))


def check_aim(card: Flipped, aim: object) -> None:
    rules, way = CARDS[card], Aim.SEVERAL if isinstance(aim, list) else Aim.ONE
    if aim is not None and way is not rules.aim:
        raise Refusal(f"{rules.title} is {AIMED[rules.aim]}")


def check_apart(outlines: Sequence[Sequence[Sequence[float]]]) -> None:
    if len(outlines) > 1:
        from shapely import Polygon  # it loads NumPy, which the rules otherwise start without

        for first, second in combinations(map(Polygon, outlines), 2):
            if first.intersection(second).area > TOUCHING_SHARE * first.area:
                raise Refusal("two of those cards overlap, and the Star cannot choose both (O7)")
