"""What abilities would make if they resolved now, and so what a permanent could produce (M1, M2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from referee.battlefield import Battlefield, Permanent, Player
from referee.cards import Ability, CardType, Lookup, Replacement
from referee.mana.amounts import COLOURS, Mana, ManaType, in_order
from referee.mana.replacements import effects_on, every_result, replacers
from referee.wording import listed

Types = frozenset[ManaType]
LandTypes = Mapping[Player, Types]
Effects = tuple[tuple[str, Replacement], ...]

NO_LAND_TYPES: LandTypes = dict.fromkeys(Player, frozenset())


class Production:
    """Answers for one battlefield, keeping what several permanents would each work out again."""

    def __init__(self, battlefield: Battlefield) -> None:
        self._battlefield = battlefield
        self._replacers = replacers(battlefield)
        self._counts = Counter((each.controller, kind) for each in battlefield for kind in each.card.types)
        self._colours = {
            player: frozenset(colour for each in battlefield.of(player) for colour in each.card.colours)
            for player in Player
        }

    def effects(self, source: Permanent, ability: Ability) -> dict[str, Replacement]:
        """The replacements that may change what this ability makes (M3, M5)."""
        return effects_on(source, self._replacers) if ability.taps_for_mana else {}

    def options(self, source: Permanent, ability: Ability) -> list[Mana]:
        """What the ability's controller may choose to make, before replacements. Empty if no mana (M1)."""
        asks_lands = ability.looks_up in (Lookup.YOUR_LANDS, Lookup.OPPONENTS_LANDS)
        return self._options(source.controller, ability, self._land_types if asks_lands else NO_LAND_TYPES)

    def types(self, source: Permanent) -> Types:
        return frozenset(
            mana_type
            for ability in source.card.abilities
            for mana_type in _types_after(self.options(source, ability), self.effects(source, ability))
        )

    @cached_property
    def _land_types(self) -> LandTypes:
        """What each player's lands could produce.

        It starts from nothing and grows until it stops, so lands that only ask each other give nothing,
        and any loop ends within twelve rounds: six types for each of two players.
        """
        alike: dict[tuple[Player, Effects], set[Ability]] = defaultdict(set)
        for land in self._battlefield:
            for ability in land.card.abilities if land.is_a(CardType.LAND) else ():
                alike[land.controller, tuple(self.effects(land, ability).items())].add(ability)
        known, tried = dict(NO_LAND_TYPES), {group: set[Mana]() for group in alike}
        while True:
            before = dict(known)
            for (player, effects), abilities in alike.items():
                options = {mana for ability in abilities for mana in self._options(player, ability, known)}
                known[player] |= _types_after(options - tried[player, effects], dict(effects))
                tried[player, effects] |= options
            if known == before:
                return known

    def _options(self, player: Player, ability: Ability, land_types: LandTypes) -> list[Mana]:
        options = ability.makes
        if ability.looks_up:
            found = {
                Lookup.YOUR_COLOURS: self._colours[player],
                Lookup.YOUR_LANDS: land_types[player],
                Lookup.OPPONENTS_LANDS: land_types[player.other] & COLOURS,
            }[ability.looks_up]
            options = tuple(Mana.of(mana_type) for mana_type in in_order(found))
        times = self._counts[player, ability.for_each] if ability.for_each else 1
        return [mana.times(times) for mana in options if times]


def _types_after(options: Iterable[Mana], effects: dict[str, Replacement]) -> Types:
    results = every_result(options, effects, types_only=True)
    return frozenset(mana_type for mana in results for mana_type in mana.by_type)


@dataclass(frozen=True, slots=True)
class Potential:
    types: tuple[ManaType, ...]
    summary: str
    rulings: tuple[str, ...]


def could_produce(battlefield: Battlefield, source_id: str) -> Potential:
    source = battlefield.find(source_id, "source")
    production = Production(battlefield)
    name, abilities = source.card.name, source.card.abilities
    if types := in_order(production.types(source)):
        replaced = any(production.effects(source, ability) for ability in abilities)
        summary = f"{name} could produce {listed((mana_type.word for mana_type in types), 'or')} mana."
        return Potential(types, summary, ("M2", "M5") if replaced else ("M2",))
    if any(ability.looks_up and not ability.for_each for ability in abilities):
        return Potential((), f"{name} could produce no mana: nothing defines a type for it.", ("M1", "M2"))
    why = "it would make none now" if any(a.is_mana_ability for a in abilities) else "it has no mana ability"
    return Potential((), f"{name} could produce no mana: {why}.", ("M2",))
