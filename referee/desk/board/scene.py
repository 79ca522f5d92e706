"""The battlefield under one set of suppositions, with its effects sorted by what they do."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from referee.desk.battlefield import ME, Battlefield, NoneOf, Permanent, Slot, Value
from referee.desk.board import unknowns
from referee.desk.board.animating import animation
from referee.desk.board.copying import as_copy
from referee.desk.board.survey import Supposed
from referee.desk.board.unknowns import ANOTHER, AnotherName, Unknown, UnstatedError
from referee.desk.cards.card import Card
from referee.desk.cards.effects import Aspect, Devour, Effect, Resize, Retype, Unread
from referee.desk.cards.mana import COLOURS, ManaType, in_order
from referee.desk.cards.terms import ANYTHING, ITSELF, Group, Trait, Whose
from referee.desk.cards.types import BASIC_LAND_TYPES, CardType, family
from referee.desk.catalogue import name_key
from referee.refusal import Refusal
from referee.wording import listed

Fact = TypeVar("Fact")
Sort = type | Aspect

_COLOUR_SPELLINGS = {spelling: colour for colour in COLOURS for spelling in (colour.lower(), colour.word)}


@dataclass(frozen=True, slots=True, eq=False)
class Held:
    """An effect and the permanent that has it. `in_versions` is empty if all its versions do.

    One that is `resolved` came from a spell or an ability, and does not hang on its holder's text.
    """

    holder: Permanent
    effect: Effect
    in_versions: tuple[bool, ...]
    place: int
    resolved: bool = False

    @property
    def retypes(self) -> list[Retype]:
        return [change for change in self.effect.does if isinstance(change, Retype)]


class Scene:
    """What is `entering` is not yet in play: it is not counted, and affects only itself (CR 614.12)."""

    def __init__(
        self,
        battlefield: Battlefield,
        supposed: Supposed,
        entering: Sequence[Permanent] = (),
        gone: Collection[str] = (),
    ) -> None:
        self._battlefield = battlefield
        self._known = {**battlefield.stated, **supposed}
        self.supposed = supposed
        self.permanents = [self._as_supposed(each) for each in battlefield if each.id not in gone]
        self.entering = [self._as_supposed(each) for each in entering]
        self._held: dict[tuple[Sort, str | None], list[Held]] = defaultdict(list)
        for place, holder in enumerate(self._everything()):
            if animated := animation(holder, self._known.get(holder.slot("animated"))):
                self._file(Held(holder, animated, (), place, resolved=True))
            first, *others = holder.versions
            of_others = (each for card in others for each in card.effects if each not in first.effects)
            for effect in (*first.effects, *dict.fromkeys(of_others)):
                if place < len(self.permanents) or effect.on.whose is Whose.ITSELF:
                    self._file(_held(holder, effect, place))
                elif effect.on == ANYTHING and isinstance(effect.does[0], Unread):  # it may mean itself
                    self._file(replace(_held(holder, effect, place), effect=replace(effect, on=ITSELF)))

    def _as_supposed(self, permanent: Permanent) -> Permanent:
        if not self.supposed:
            return permanent
        host = self.supposed.get(permanent.slot("attached_to"))
        if isinstance(host, str):
            permanent = replace(permanent, attached_to=host)
        name = self.supposed.get(permanent.slot("copy_of"))
        if name is None:
            return permanent
        originals = (each.versions for each in self._battlefield if each.versions[0].name == name)
        return as_copy(permanent, next(originals, ()))

    def find(self, permanent_id: str) -> Permanent:
        return next(each for each in self._everything() if each.id == permanent_id)

    def _file(self, held: Held) -> None:
        holder, effect = held.holder, held.effect
        only_on = {Whose.ITSELF: holder.id, Whose.ATTACHED: holder.attached_to}
        if effect.on.whose is Whose.ATTACHED and holder.attached_to is None and not _enchants(holder):
            return
        sorts: set[Sort] = {type(change) for change in effect.does}
        sorts.update(each for change in effect.does if isinstance(change, Unread) for each in change.bears_on)
        for sort in sorts:
            self._held[sort, only_on.get(effect.on.whose)].append(held)

    def candidates(self, sort: Sort, permanent: Permanent) -> list[Held]:
        """The effects of this sort that could reach the permanent, in the battlefield's order."""
        general, particular = self._held.get((sort, None), []), self._held.get((sort, permanent.id))
        return sorted(general + particular, key=lambda held: held.place) if particular else general

    def ask(self, unknown: Unknown) -> Value:
        if unknown.slot not in self._known:
            raise UnstatedError(unknown)
        value = self._known[unknown.slot]
        if unknown.slot.field == "assume" and type(value) is not type(unknown.options[0].value):
            wanted = "a number" if isinstance(value, bool) else "true or false"
            raise Refusal(f"{unknown.slot.field}: {unknown.slot.key!r} should be {wanted}")
        return value

    def ask_number(self, unknown: Unknown) -> int:
        value = self.ask(unknown)
        assert isinstance(value, int)
        return value

    def ask_list(self, unknown: Unknown) -> tuple[str, ...]:
        value = self.ask(unknown)
        assert isinstance(value, tuple)
        return tuple(map(str, value))

    def commander_colours(self, player: str) -> tuple[str, ...]:
        """One list for opponents in general serves for any that has none of their own."""
        unknown = unknowns.commander_colours(player, self.opponents)
        for slot in (unknown.slot._replace(key=player), unknown.slot._replace(key=None)):
            if slot in self._known:
                return self.ask_list(replace(unknown, slot=slot))
        raise UnstatedError(unknown)

    def is_denied(self, slot: Slot) -> bool:
        return self._known.get(slot) is False

    @property
    def opponents(self) -> list[str]:
        return list(dict.fromkeys(each.controller for each in self._battlefield if each.controller != ME))

    def may_be_on(self, aura: Permanent, permanent: Permanent) -> bool:
        """Whether it is an Aura whose host was not stated, and has not been supposed to be another."""
        known = self._known.get(aura.slot("attached_to"), NoneOf(()))
        is_open = aura.attached_to is None and isinstance(known, NoneOf) and permanent.id not in known.ids
        has_just_come = permanent in self.entering or not (permanent.id and aura.id)
        return is_open and not has_just_come and permanent is not aura and _enchants(aura) is not None

    def unknown_host(self, aura: Permanent, tried: Permanent) -> UnstatedError:
        known = self._known.get(aura.slot("attached_to"))
        hosts = dict.fromkeys((*self._looking_like(_enchants(aura) or ANYTHING, aura), tried))
        ruled_out = known if isinstance(known, NoneOf) else NoneOf(())
        return UnstatedError(unknowns.host(aura, hosts, tried, ruled_out))

    def unknown_original(self, clone: Permanent, of: Group) -> UnstatedError:
        """Of the cards in play, those that act on others or devour are tried, and one that makes mana."""
        cards = {each.versions[0].name: each.versions[0] for each in self._looking_like(of, clone)}
        cards.pop(clone.name, None)
        acting = [name for name, card in cards.items() if _acts_on_others(card) or any(card.changes(Devour))]
        making = [name for name, card in cards.items() if any(each.yields for each in card.abilities_alone)]
        return UnstatedError(unknowns.original(clone, cards, dict.fromkeys(acting + making[:1])))

    def _looking_like(self, group: Group, holder: Permanent) -> list[Permanent]:
        """To offer a player: the others that are of the group's card types, going by their print."""
        wanted = [
            {each.value for each in kind if each.trait is Trait.TYPE and not each.negated}
            for kind in group.kinds
        ]

        def types(permanent: Permanent) -> set[str]:
            animated = [CardType.CREATURE] if self._known.get(permanent.slot("animated")) else []
            return {*permanent.versions[0].line.types, *animated}

        others = (each for each in self.permanents if each is not holder)
        return [each for each in others if any(kind <= types(each) for kind in wanted)]

    def by_version(self, permanent: Permanent, facts: Sequence[Fact]) -> Fact:
        """One of `facts`, which has one for each version. The version is asked for only if they differ."""
        if len(facts) == 1 or all(fact == facts[0] for fact in facts):
            return facts[0]
        return facts[self.ask_number(unknowns.version(permanent))]

    def printed(self, permanent: Permanent, fact: Callable[[Card], Fact]) -> Fact:
        return self.by_version(permanent, [fact(card) for card in permanent.versions])

    def is_in_version(self, held: Held) -> bool:
        return not held.in_versions or self.by_version(held.holder, held.in_versions)

    def is_newer(self, one: Held, other: Held) -> bool:
        """Timestamps (CR 613.7). The battlefield's order is not taken to give them."""
        if one.holder is other.holder:
            return False
        if one.resolved:
            return bool(self.ask(unknowns.animated_after(one.holder, other.holder)))
        if other.resolved or one.holder.id > other.holder.id:
            return not self.is_newer(other, one)
        return bool(self.ask(unknowns.newer(one.holder, other.holder)))

    def chosen_colour(self, holder: Permanent) -> ManaType:
        allowed = [each for each in holder.versions[0].chooses if each in COLOURS] or list(in_order(COLOURS))
        given = str(self.ask(unknowns.chosen(holder, "colour", allowed)))
        colour = _COLOUR_SPELLINGS.get(given.lower())
        if colour is None or colour not in allowed:
            raise Refusal(f"chosen: for {holder.name} it should be {listed(allowed, 'or')}, not {given!r}")
        return colour

    def chosen_subtype(self, holder: Permanent) -> str:
        if holder.versions[0].chooses == tuple(BASIC_LAND_TYPES):
            given = str(self.ask(unknowns.chosen_land_type(holder)))
            for subtype, colour in BASIC_LAND_TYPES.items():
                if given.lower() in (subtype.lower(), colour.lower()):
                    return subtype
            raise Refusal(f"chosen: for {holder.name} it should be a basic land type, not {given!r}")
        cards = (card for held in self._everything() for card in held.versions)
        creatures = (card for card in cards if CardType.CREATURE in card.line.types)
        seen = {
            each for card in creatures for each in card.line.subtypes if family(each) is CardType.CREATURE
        }
        return str(self.ask(unknowns.chosen(holder, "creature type", [*sorted(seen), ANOTHER]))).title()

    def is_chosen_name(self, holder: Permanent, name: str) -> bool:
        """Of all the names in play, only those that are compared with the choice are tried."""
        known = self._known.get(Slot(holder.id, "chosen"))
        ruled_out = known.ruled_out if isinstance(known, AnotherName) else ()
        if known is None or (isinstance(known, AnotherName) and name not in ruled_out):
            names = dict.fromkeys((*ruled_out, name, *sorted(each.rules_name for each in self._everything())))
            unknown = unknowns.chosen(holder, "card name", [*names, ANOTHER])
            raise UnstatedError(replace(unknown, trials=(name, AnotherName.but(*ruled_out, name))))
        return name_key(str(known)) == name_key(name)

    def chosen_mode(self, holder: Permanent) -> str:
        modes = holder.versions[0].chooses
        given = str(self.ask(unknowns.chosen(holder, "mode", modes))).title()
        if given not in map(str.title, modes):
            raise Refusal(f"chosen: for {holder.name} it should be {listed(modes, 'or')}, not {given!r}")
        return given

    def _everything(self) -> list[Permanent]:
        return [*self.permanents, *self.entering]


def _held(holder: Permanent, effect: Effect, place: int) -> Held:
    in_versions = tuple(effect in card.effects for card in holder.versions) if holder.versions[1:] else ()
    return Held(holder, effect, () if all(in_versions) else in_versions, place)


def _enchants(permanent: Permanent) -> Group | None:
    card = permanent.versions[0]
    return card.enchants or (ANYTHING if "Aura" in card.line.subtypes else None)


def _acts_on_others(card: Card) -> bool:
    on_others = (each for each in card.effects if each.on.whose not in (Whose.ITSELF, Whose.ATTACHED))
    return any(not isinstance(change, Resize | Unread) for each in on_others for change in each.does)
