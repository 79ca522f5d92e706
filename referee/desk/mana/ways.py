"""Every way in which an activated ability's mana can come out: choices, replacements, then triggers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from referee.desk.battlefield import Permanent
from referee.desk.board.board import Board
from referee.desk.board.triggering import Firing, firing
from referee.desk.cards.abilities import Ability
from referee.desk.cards.effects import Replacement, Trigger
from referee.desk.cards.mana import Mana, ManaType
from referee.desk.cards.terms import Measure
from referee.desk.cards.words import amount_words, replacement_words
from referee.desk.mana.offers import Lot, Offer, Picks
from referee.desk.mana.production import Production
from referee.desk.mana.replacements import Route, every_result, in_each_colour
from referee.refusal import Refusal
from referee.wording import listed

MOST_WAYS = 500


@dataclass(frozen=True, slots=True)
class Way:
    """One result, with a `choose` and an `order` that lead to it. `mana` includes the triggers'."""

    choose: Picks = field(compare=False)
    order: tuple[str, ...] = field(compare=False)
    mana: Mana
    triggered: tuple[str, ...]
    steps: tuple[str, ...] = field(default=(), compare=False)
    firings: int = field(default=0, compare=False)


class _Making(NamedTuple):
    """The ability's own `mana` once it is replaced, with the `lot` and any replacement's `colour` picked."""

    lot: Lot | None
    colour: ManaType | None
    mana: Mana
    route: Route
    steps: list[str]


class Resolution:
    def __init__(self, board: Board, source: Permanent, ability: Ability) -> None:
        self._board, self._source, self._production = board, source, Production(board)
        self.made = self._production.yield_of(source, ability)
        self.offer = self._production.offer(source, self.made)
        self.effects: dict[str, Replacement] = self._production.effects(source, ability)
        self.triggers = [
            (held.holder, trigger)
            for held, trigger in (board.changes(Trigger, source) if ability.is_mana_ability else ())
            if ability.taps_for_mana or not trigger.needs_tap  # M3
        ]

    def ways(self, choose: Picks, order: Sequence[str]) -> list[Way]:
        """`choose` is made as the ability resolves. The rest goes to a replacement, and then to triggers."""
        for lots, left in self.offer.readings(choose):
            if ways := list(dict.fromkeys(islice(self._ways_of(lots, choose, left, order), MOST_WAYS))):
                return sorted(ways, key=_listing_order)
        raise self._cannot_make(choose)

    def _ways_of(
        self, lots: Sequence[Lot], choose: Picks, left: Picks, order: Sequence[str]
    ) -> Iterator[Way]:
        by_mana = {lot.mana: lot for lot in reversed(lots)}
        for colour, effects in in_each_colour(self.effects).items():
            # One type alone names both what the ability makes and what it is to be turned into.
            wanted = (left or (choose if len(choose) == 1 else ()))[:1]
            if colour and wanted not in ((), (colour,)):
                continue
            for made, route in every_result([lot.mana for lot in lots] or [Mana()], effects, order).items():
                making = _Making(by_mana.get(route.made), colour, made, route, self._steps(route, effects))
                yield from self._with_triggers(making, choose, left[1:] if colour else left)

    def _cannot_make(self, choose: Picks) -> Refusal:
        offer = self.offer
        makes = (
            f"before replacements it makes {listed([lot.unit.symbols for lot in offer.lots] or [''], 'or')}"
        )
        if offer.mixable > 1:
            makes = f"name one type, or all {offer.mixable} mana, from {listed(offer.types)}"
        return Refusal(
            f"choose: this ability of {self._source.name} cannot make {''.join(choose)}; "
            f"{makes if offer.lots else 'it makes no mana here'}"
        )

    def _with_triggers(self, making: _Making, choose: Picks, left: Picks) -> Iterator[Way]:
        """M4: triggers see the mana as replaced. What they add is not replaced, and triggers nothing."""
        made, steps = making.mana, list(making.steps)
        mana, fired = made, []
        for holder, trigger in self.triggers:
            if not trigger.when.met_by(made) or (
                trigger.needs_chosen_colour and self._board.scene.chosen_colour(holder) not in made.by_type
            ):
                continue
            offer = self._production.offer(holder, trigger.adds, made.by_type)
            often = firing(self._board, holder) if offer.lots else Firing(1)
            fired += [(holder, offer)] * often.times
            if not offer.is_choice:
                added = offer.lots[0].mana.times(often.times) if offer.lots else Mana()
                mana = mana.plus(added)
                then = ", and adds" if often.because else " and adds"
                steps.append(f"{holder.name} triggers{often.in_words}{then} {added.symbols}")
            elif often.because:
                steps.append(f"{holder.name} triggers{often.in_words}")
        choosers = listed(dict.fromkeys(holder.name for holder, offer in fired if offer.is_choice) or [""])
        offers = _merged([offer for _, offer in fired if offer.is_choice])
        if len(choose) == 1 and not left and len(offers) == 1 and set(offers[0].types) == set(made.by_type):
            left = choose if choose[0] in made.by_type and self._repeats_only() else ()
        triggered = tuple(dict.fromkeys(holder.id for holder, _ in fired))
        for extras in _picked(offers, left):
            added = Mana()
            for extra in extras:
                added = added.plus(extra.mana)
            last = [f"The trigger of {choosers} adds {added.symbols}"] if extras else []
            picks = self._picks(making, offers, extras) or choose
            yield Way(picks, making.route.order, mana.plus(added), triggered, (*steps, *last), len(fired))

    def _repeats_only(self) -> bool:
        """One type then names both the ability's mana and what "one more of a type made" adds."""
        return not self.offer.mixable and all(len(lot.unit.by_type) > 1 for lot in self.offer.lots)

    def _picks(self, making: _Making, offers: Sequence[Offer], extras: Sequence[Lot]) -> Picks:
        lot = making.lot
        own = lot.picks if lot and self.offer.is_choice else ()
        own += (making.colour,) if making.colour else ()
        if not extras:
            return self.offer.shortest_picks(lot) if lot and not making.colour else own
        before = tuple(pick for extra in extras[:-1] for pick in extra.picks)
        return (*own, *before, *offers[-1].shortest_picks(extras[-1]))

    def _steps(self, route: Route, effects: dict[str, Replacement]) -> list[str]:
        names = {each.id: each.name for each in self._board.scene.permanents} if route.order else {}
        counted = self.made and self.made.amount.measure is not Measure.ONE
        why = f", going by {amount_words(self.made.amount)}" if self.made and counted else ""
        mana, steps = route.made, [f"{self._source.name} makes {route.made.symbols}{why}"]
        for effect_id in route.order:
            effect = effects[effect_id]
            mana = effect.applied_to(mana)
            result = "" if effect.exactly else f": {mana.symbols}"
            steps.append(f"{names[effect_id]} {replacement_words(effect)}{result}")
        return steps


def _merged(offers: Sequence[Offer]) -> list[Offer]:
    """Triggers that each add mana of any of the same types are one choice of a mix."""
    mixes, others = Counter[Picks](), []
    for offer in offers:
        if offer.mixable or all(lot.mana.total == 1 for lot in offer.lots):
            mixes[offer.types] += offer.mixable or 1
        else:
            others.append(offer)
    return [Offer.mixed(types, amount) for types, amount in mixes.items()] + others


def _picked(offers: Sequence[Offer], picks: Picks) -> Iterator[tuple[Lot, ...]]:
    """A lot from each offer, for each way that uses up `picks`."""
    if not offers:
        yield from () if picks else [()]
        return
    for lots, left in offers[0].readings(picks):
        if rests := list(islice(_picked(offers[1:], left), MOST_WAYS)):
            yield from ((lot, *rest) for lot in lots for rest in rests)
            return


def _listing_order(way: Way) -> tuple[list[bool], Mana, list[str]]:
    return [not amount for amount in way.mana.amounts], way.mana, sorted(way.triggered)
