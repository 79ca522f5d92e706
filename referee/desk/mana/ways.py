"""Every way in which an activated ability's mana can come out: choices, replacements, then triggers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from referee.desk.battlefield import Permanent
from referee.desk.board.board import Board
from referee.desk.cards.abilities import Ability
from referee.desk.cards.effects import Aspect, Replacement, Trigger
from referee.desk.cards.mana import Mana
from referee.desk.cards.terms import Measure
from referee.desk.cards.words import amount_words, replacement_words
from referee.desk.mana.offers import Lot, Offer, Picks
from referee.desk.mana.production import Production
from referee.desk.mana.replacements import Route, every_result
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
        """`choose` is made as the ability resolves, so before any replacement. The rest goes to triggers."""
        for lots, left in self.offer.readings(choose):
            by_mana = {lot.mana: lot for lot in reversed(lots)}
            results = every_result([lot.mana for lot in lots] or [Mana()], self.effects, order)
            found = (
                way
                for made, route in results.items()
                for way in self._with_triggers(by_mana.get(route.made), route, made, choose, left)
            )
            if ways := list(dict.fromkeys(islice(found, MOST_WAYS))):
                return sorted(ways, key=_listing_order)
        raise self._cannot_make(choose)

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

    def _with_triggers(
        self, lot: Lot | None, route: Route, made: Mana, choose: Picks, left: Picks
    ) -> Iterator[Way]:
        """M4: triggers see the mana as replaced. What they add is not replaced, and triggers nothing."""
        fired = [
            (holder, self._production.offer(holder, trigger.adds, made.by_type))
            for holder, trigger in self.triggers
            if trigger.when.met_by(made)
            and (not trigger.needs_chosen_colour or self._board.scene.chosen_colour(holder) in made.by_type)
        ]
        mana, steps = made, self._steps(route)
        for holder, offer in fired:
            if offer.lots:
                self._board.require(Aspect.TRIGGERING, holder)
            if not offer.is_choice:
                added = offer.lots[0].mana if offer.lots else Mana()
                mana = mana.plus(added)
                steps.append(f"{holder.name} triggers and adds {added.symbols}")
        choosers = listed([holder.name for holder, offer in fired if offer.is_choice] or [""])
        offers = _merged([offer for _, offer in fired if offer.is_choice])
        if len(choose) == 1 and not left and len(offers) == 1 and set(offers[0].types) == set(made.by_type):
            left = choose if choose[0] in made.by_type and self._repeats_only() else ()
        triggered = tuple(dict.fromkeys(holder.id for holder, _ in fired))
        for extras in _picked(offers, left):
            added = Mana()
            for extra in extras:
                added = added.plus(extra.mana)
            last = [f"The trigger of {choosers} adds {added.symbols}"] if extras else []
            picks = self._picks(lot, offers, extras) or choose
            yield Way(picks, route.order, mana.plus(added), triggered, (*steps, *last))

    def _repeats_only(self) -> bool:
        """One type then names both the ability's mana and what "one more of a type made" adds."""
        return not self.offer.mixable and all(len(lot.unit.by_type) > 1 for lot in self.offer.lots)

    def _picks(self, lot: Lot | None, offers: Sequence[Offer], extras: Sequence[Lot]) -> Picks:
        if not extras:
            return self.offer.shortest_picks(lot) if lot else ()
        own = lot.picks if lot and self.offer.is_choice else ()
        before = tuple(pick for extra in extras[:-1] for pick in extra.picks)
        return (*own, *before, *offers[-1].shortest_picks(extras[-1]))

    def _steps(self, route: Route) -> list[str]:
        names = {each.id: each.name for each in self._board.scene.permanents} if route.order else {}
        counted = self.made and self.made.amount.measure is not Measure.ONE
        why = f", going by {amount_words(self.made.amount)}" if self.made and counted else ""
        mana, steps = route.made, [f"{self._source.name} makes {route.made.symbols}{why}"]
        for effect_id in route.order:
            effect = self.effects[effect_id]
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
