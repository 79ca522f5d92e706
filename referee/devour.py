"""Devour: what may be sacrificed as permanents enter, and the counters that it gives."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from referee.battlefield import Battlefield, Player, require_distinct
from referee.cards import Card
from referee.wording import counted, listed


@dataclass(frozen=True, slots=True)
class Entering:
    """A permanent of mine on its way in, and the ids of what it is to devour."""

    id: str
    card: Card
    devours: tuple[str, ...] = ()

    @property
    def counters(self) -> int:
        return self.card.devour.counters_each * len(self.devours) if self.card.devour else 0  # D1


@dataclass(frozen=True, slots=True)
class Meal:
    """An illegal one sacrifices nothing and gives no counters."""

    legal: bool
    counters: Mapping[str, int]
    sacrificed: tuple[str, ...]
    summary: str
    rulings: tuple[str, ...]


def devour(battlefield: Battlefield, entering: Sequence[Entering]) -> Meal:
    """All of `entering` arrive at once."""
    require_distinct([*(each.id for each in battlefield), *(each.id for each in entering)])
    arriving = {each.id: each for each in entering}
    victims = Counter(victim for each in entering for victim in each.devours)
    for victim in victims:
        if victim not in arriving:
            battlefield.find(victim, "devours")
    for ruling, objection in _objections(battlefield, arriving, victims):
        return Meal(False, {}, (), f"Not allowed: {objection}.", (ruling,))
    declined = not victims or any(each.card.devour and not each.devours for each in entering)
    decided = {"D1": True, "D2": declined, "D3": bool(victims), "D4": len(victims) > 1}
    return Meal(
        legal=True,
        counters={each.id: each.counters for each in entering},
        sacrificed=tuple(each.id for each in battlefield if each.id in victims),  # D4
        summary=_summary(entering),
        rulings=tuple(ruling for ruling, applies in decided.items() if applies),
    )


def _objections(
    battlefield: Battlefield, arriving: Mapping[str, Entering], victims: Counter[str]
) -> Iterator[tuple[str, str]]:
    """Each breach, as its ruling and the reason in words."""
    for eater in arriving.values():
        name, appetite = eater.card.name, eater.card.devour
        for victim_id in eater.devours:
            if appetite is None:
                yield "D1", f"{name} does not have devour"
            elif victim_id == eater.id:
                yield "D5", f"{name} cannot devour itself"
            elif victim_id in arriving:
                yield "D5", f"{name} cannot devour {arriving[victim_id].card.name}, which enters with it"
            else:
                victim = battlefield.find(victim_id, "devours")
                if victim.controller is not Player.ME:
                    yield "D1", f"{name} cannot devour {victim.card.name}, which is your opponent's"
                if not victim.is_a(appetite.eats):
                    yield "D1", f"{name} devours only {appetite.eats}s, and {victim.card.name} is not one"
                if victims[victim_id] > 1:
                    yield "D5", f"{victim.card.name} can be devoured only once"


def _summary(entering: Sequence[Entering]) -> str:
    meals = [
        f"{each.card.name} devours {counted(len(each.devours), each.card.devour.eats)} "
        f"and enters with {counted(each.counters, '+1/+1 counter')}"
        for each in entering
        if each.card.devour
    ]
    return (
        f"{listed(meals, 'while')}." if meals else "Nothing that enters has devour, so nothing is sacrificed."
    )
