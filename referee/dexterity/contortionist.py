"""Octo Opus's Contortionist: its size after folding, the cards it draws and the damage it deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from referee.refusal import Refusal
from referee.wording import counted, listed, mixed_number

UNFOLDED_SIZE = 4
MOST_FOLDS = 64  # the rules have no last fold (C1); this only keeps the fractions printable


class Material(StrEnum):
    PRINTED = "printed"
    CARD = "card"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Contortionist:
    folds: int = 0
    made_of: Material = Material.PRINTED
    counters: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.folds <= MOST_FOLDS:
            raise Refusal(f"a Contortionist has from 0 to {MOST_FOLDS} folds, not {self.folds}")
        if self.folds and not self.can_fold:
            raise Refusal("only the printed token or a card can have folds")

    @property
    def can_fold(self) -> bool:
        return self.made_of is not Material.OTHER  # C2

    @property
    def size(self) -> Fraction:
        """Its power, and also its toughness. Counters come after the halving (C1, H8)."""
        return Fraction(UNFOLDED_SIZE, 2**self.folds) + self.counters

    @property
    def whole(self) -> bool:
        """Whether an instruction that needs a whole number can use its size (C4)."""
        return self.size.denominator == 1

    @property
    def size_in_words(self) -> str:
        """For example "2/2", "½/½", "(1/16)/(1/16)"."""
        size = mixed_number(self.size)
        return f"({size})/({size})" if "/" in size else f"{size}/{size}"

    def folded(self) -> "Contortionist":
        return replace(self, folds=self.folds + 1)


def cards_drawn(chosen: Contortionist | None) -> int:
    """For sacrificing Octo Opus (C5, C7)."""
    return 1 + (chosen.folds if chosen else 0)


@dataclass(frozen=True, slots=True)
class Pick:
    """What follows from picking one token."""

    choose: int
    draw: int
    life_after: Fraction | None


@dataclass(frozen=True, slots=True)
class Reckoning:
    """A figure that differs between the `choices` is None."""

    draw: int | None
    life_after: Fraction | None
    choices: tuple[Pick, ...]
    summary: str
    rulings: tuple[str, ...]


def reckon(
    tokens: Sequence[Contortionist], choose: int | None = None, life: Fraction | None = None
) -> Reckoning:
    """The draw for sacrificing Octo Opus, and the life left to a player whom the chosen token hits."""
    if choose is not None and not 0 <= choose < len(tokens):
        raise Refusal(f"choose: there is no token {choose} among {len(tokens)}; they are numbered from 0")
    if not tokens:
        summary = "With no Contortionist, sacrificing Octo Opus still draws 1 card."
        return Reckoning(cards_drawn(None), life, (), summary, ("C5", "C7"))
    picks = tuple(
        Pick(index, cards_drawn(token), None if life is None else life - token.size)  # C3
        for index, token in enumerate(tokens)
        if choose in (None, index)  # C6
    )
    draws, lives = {pick.draw for pick in picks}, {pick.life_after for pick in picks}
    return Reckoning(
        draw=picks[0].draw if len(draws) == 1 else None,
        life_after=picks[0].life_after if len(lives) == 1 else None,
        choices=picks if len(draws) > 1 or len(lives) > 1 else (),
        summary=_summary([tokens[pick.choose] for pick in picks], picks),
        rulings=_cited(tokens),
    )


def _summary(candidates: Sequence[Contortionist], picks: Sequence[Pick]) -> str:
    if len(candidates) > 1:
        opening = "Whichever Contortionist you pick" if len(set(candidates)) == 1 else "Pick a Contortionist"
    elif candidates[0].can_fold:
        token = candidates[0]
        opening = f"With {counted(token.folds, 'fold')} the Contortionist is {token.size_in_words}"
    else:
        opening = f"This Contortionist cannot be folded and is {candidates[0].size_in_words}"
    *fewer, most = sorted({pick.draw for pick in picks})
    sentence = (
        f"{opening}: sacrificing Octo Opus draws {listed([*map(str, fewer), counted(most, 'card')], 'or')}"
    )
    if lives := sorted({pick.life_after for pick in picks if pick.life_after is not None}):
        sentence += f", and a hit leaves the player at {listed(map(mixed_number, lives), 'or')} life"
    return f"{sentence}."


def _cited(tokens: Sequence[Contortionist]) -> tuple[str, ...]:
    fractional = any(not token.whole for token in tokens)
    decided = {
        "C1": True,
        "C2": any(token.made_of is not Material.PRINTED for token in tokens),
        "C3": fractional,
        "C4": fractional,
        "C5": True,
        "C6": len(tokens) > 1,
        "H8": any(token.counters for token in tokens),
    }
    return tuple(ruling for ruling, applies in decided.items() if applies)
