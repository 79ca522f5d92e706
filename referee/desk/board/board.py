"""A permanent's colours, abilities and size, layer by layer (CR 613).

Everything is worked out only when asked for, so a card that is not understood, or a choice that was not
stated, stands in the way of just those questions that it could change.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeVar

from referee.desk.battlefield import Permanent
from referee.desk.board import unknowns
from referee.desk.board.reckoning import Number, Reckoner
from referee.desk.board.scene import Held, Scene
from referee.desk.board.type_layer import TypeLayer
from referee.desk.board.unknowns import UnreadError
from referee.desk.cards.abilities import Ability
from referee.desk.cards.card import LAND_ABILITIES
from referee.desk.cards.effects import Aspect, Control, Copy, Grant, Keyword, Recolour, Resize, Silence
from referee.desk.cards.mana import ManaType
from referee.desk.cards.terms import CHOSEN, ITSELF
from referee.desk.cards.types import CardType
from referee.desk.cards.words import HASTY_ABILITIES
from referee.refusal import Refusal

AnyChange = TypeVar("AnyChange")

_SIZE_COUNTER = re.compile(r"([+-]\d{1,3})/([+-]\d{1,3})")
_KEYWORD_ASPECTS = {"haste": Aspect.HASTE, "defender": Aspect.DEFENDER}


class Board:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.reckoner = Reckoner(self)
        self.types = TypeLayer(scene, self._reaches)
        self._silences: dict[str, list[tuple[Held, Silence]]] = {}
        self._in_hand: set[tuple[Held, str]] = set()
        for permanent in (*scene.permanents, *scene.entering):
            self._check(permanent)

    def _check(self, permanent: Permanent) -> None:
        for held in self.scene.candidates(Aspect.EVERYTHING, permanent):
            if self._reaches(held, permanent):
                raise UnreadError(held.holder, Aspect.EVERYTHING)
        if not permanent.really:
            self._require_original(permanent)
        controlling = self.scene.candidates(Control, permanent)
        thieves = [held.holder for held in controlling if held.holder.attached_to == permanent.id]
        if thieves and all(thief.controller != permanent.controller for thief in thieves):
            raise Refusal(
                f"{thieves[0].name} takes control of {permanent.name}, so give the two the same controller",
                thieves[0].id,
            )

    def _require_original(self, permanent: Permanent) -> None:
        for held in self.scene.candidates(Copy, permanent) + self.scene.candidates(Aspect.COPYING, permanent):
            copy = next((each for each in held.effect.does if isinstance(each, Copy)), Copy())
            if not copy.later and self._reaches(held, permanent):
                raise self.scene.unknown_original(permanent, copy.of)

    def changes(self, kind: type[AnyChange], permanent: Permanent) -> Iterator[tuple[Held, AnyChange]]:
        """Each change of this kind that is in force on the permanent."""
        for held in self.scene.candidates(kind, permanent):
            if self.applies(held, permanent, before_abilities=kind is Recolour):
                yield from ((held, change) for change in held.effect.does if isinstance(change, kind))

    def require(self, aspect: Aspect, permanent: Permanent) -> None:
        """Raises UnreadError if a sentence that was not understood may bear on this."""
        for held in self.scene.candidates(aspect, permanent):
            if self.applies(held, permanent, before_abilities=aspect is Aspect.COLOURS):
                raise UnreadError(held.holder, aspect)

    def _reaches(self, held: Held, permanent: Permanent) -> bool:
        return (
            self.reckoner.includes(held.effect.on, held.holder, permanent)
            and self.scene.is_in_version(held)
            and self.reckoner.hold(held.effect.when, held.holder, permanent)
        )

    def applies(self, held: Held, permanent: Permanent, *, before_abilities: bool = False) -> bool:
        if held.retypes:  # what began to apply in an earlier layer goes on to the same permanents (CR 613.6)
            typing = self.types.typing(permanent)
            typing.require(held)
            return held in typing.applied
        if (held, permanent.id) in self._in_hand:
            raise UnreadError(held.holder, Aspect.CONDITION)  # it hangs on its own result
        self._in_hand.add((held, permanent.id))
        try:
            if not self._reaches(held, permanent) or self.types.is_textless(held.holder):
                return False
            return before_abilities or self._keeps(held)
        finally:
            self._in_hand.remove((held, permanent.id))

    def _keeps(self, held: Held) -> bool:
        """Whether its holder still has the ability. One that takes abilities away outlasts itself."""
        holder = held.holder
        sorts = (Silence, Aspect.LOST_ABILITIES)
        if any(held in self.scene.candidates(sort, holder) for sort in sorts):
            others = (each for each in self.scene.candidates(Silence, holder) if each.effect != held.effect)
            return not any(self._reaches(each, holder) for each in others)
        return not self.silences(holder)

    def silences(self, permanent: Permanent) -> list[tuple[Held, Silence]]:
        if permanent.id not in self._silences:
            self.require(Aspect.LOST_ABILITIES, permanent)
            self._silences[permanent.id] = list(self.changes(Silence, permanent))
        return self._silences[permanent.id]

    def keeps_text(self, permanent: Permanent) -> bool:
        return not self.types.is_textless(permanent) and not self.silences(permanent)

    def abilities(
        self, permanent: Permanent, sought: Aspect = Aspect.GAINED_ABILITIES
    ) -> Iterator[tuple[Ability, Permanent | None]]:
        """Its activated abilities as they are numbered, each with the permanent that grants it, if any.

        If only Aspect.MANA is `sought`, a grant that was not understood matters only if it may make mana.
        """
        silences = self.silences(permanent)
        for ability, granter in self._own_abilities(permanent):
            if all(silence.spares_mana_abilities and ability.is_mana_ability for _, silence in silences):
                yield ability, granter
        self.require(sought, permanent)
        for held in self.scene.candidates(Grant, permanent):
            for grant in (each.ability for each in held.effect.does if isinstance(each, Grant)):
                if (
                    (grant.yields or sought is not Aspect.MANA)
                    and self.applies(held, permanent)
                    and self._outlasts_silences(held, permanent, is_mana_ability=grant.is_mana_ability)
                ):
                    yield grant, held.holder

    def _own_abilities(self, permanent: Permanent) -> Iterator[tuple[Ability, Permanent | None]]:
        """Those of its land types, each with what gave it that type, and those of its text."""
        textless, card = self.types.is_textless(permanent), permanent.versions[0]
        if self.types.has_type(permanent, CardType.LAND):
            listed = card.line.subtypes if card.lists_land_abilities and not textless else ()
            for subtype, ability in LAND_ABILITIES.items():  # L1
                if subtype not in listed and self.types.has_subtype(permanent, subtype):
                    yield ability, self.types.giver_of(permanent, subtype)
        for ability in () if textless else self.scene.printed(permanent, lambda each: each.abilities):
            if self.reckoner.hold(ability.present_if, permanent):
                yield ability, None

    def _outlasts_silences(self, held: Held, permanent: Permanent, *, is_mana_ability: bool = False) -> bool:
        return all(
            other.holder is held.holder
            or (silence.spares_mana_abilities and is_mana_ability)
            or self.scene.is_newer(held, other)
            for other, silence in self.silences(permanent)
        )

    def keyword_from(self, permanent: Permanent, keyword: str) -> Permanent | None:
        """The permanent that gives it this keyword, which may be itself."""
        if keyword == "haste" and permanent.haste:
            return permanent
        if permanent.counters.get(keyword) and not self.silences(permanent):
            return permanent
        for held in self.scene.candidates(Keyword, permanent):
            if (
                Keyword(keyword) in held.effect.does
                and self.applies(held, permanent)
                and (keyword == HASTY_ABILITIES or self._outlasts_silences(held, permanent))
            ):
                return held.holder
        if keyword in _KEYWORD_ASPECTS:
            self.require(_KEYWORD_ASPECTS[keyword], permanent)
        return None

    def colours(self, permanent: Permanent) -> frozenset[ManaType]:
        self.require(Aspect.COLOURS, permanent)
        changes = list(self.changes(Recolour, permanent))
        setting = self._latest([(held, change) for held, change in changes if not change.adds])
        colours = set(
            self._named(*setting) if setting else self.scene.printed(permanent, lambda c: c.colours)
        )
        for held, change in changes:
            if change.adds and (not setting or self.scene.is_newer(held, setting[0])):
                colours.update(self._named(held, change))
        return frozenset(colours)

    def _named(self, held: Held, change: Recolour) -> list[ManaType]:
        chosen = self.scene.chosen_colour
        return [chosen(held.holder) if each == CHOSEN else ManaType(each) for each in change.colours]

    def _latest(self, settings: list[tuple[Held, AnyChange]]) -> tuple[Held, AnyChange] | None:
        """What a permanent says of itself gives way to what others do to it."""
        from_others = [each for each in settings if each[0].effect.on != ITSELF or each[0].resolved]
        latest = None
        for held, change in from_others or settings:
            if not latest or (change != latest[1] and not self.scene.is_newer(latest[0], held)):
                latest = held, change
        return latest

    def size(self, permanent: Permanent, which: str) -> Number:
        """`which` is "power" or "toughness"."""
        self.require(Aspect.SIZE, permanent)
        changes = [each for each in self.changes(Resize, permanent) if getattr(each[1], which)]
        setting = self._latest([(held, change) for held, change in changes if change.sets])
        terms = [(held, change) for held, change in changes if not change.sets] + (
            [setting] if setting else []
        )
        size: Number = sum(
            self.reckoner.value(getattr(each, which), held.holder, permanent) for held, each in terms
        )
        for kind, count in permanent.counters.items():
            if sizes := _SIZE_COUNTER.fullmatch(kind):
                size += count * int(sizes[1 if which == "power" else 2])
        return size if setting else size + self._printed_size(permanent, which)

    def _printed_size(self, permanent: Permanent, which: str) -> Number:
        printed: str | None = self.scene.printed(permanent, lambda card: getattr(card, which))
        if printed and re.fullmatch(r"-?\d+", printed):
            if not permanent.folds:
                return int(printed)
            self.reckoner.rulings["C1"] = None
            return Fraction(int(printed), 2**permanent.folds)
        prompt = f"What is the {which} of {permanent.name}, before counters and bonuses?"
        return self.scene.ask_number(unknowns.number(permanent, which, prompt))
