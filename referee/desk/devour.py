"""Devour: what may be sacrificed as permanents enter, and the counters that it gives."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from referee.desk.battlefield import ME, Battlefield, Permanent, require_distinct, require_permanent
from referee.desk.board.board import Board
from referee.desk.board.scene import Scene
from referee.desk.board.survey import Supposed, Survey, survey
from referee.desk.board.unknowns import UnreadError, UnstatedError
from referee.desk.cards.effects import Aspect, Devour, EntersWith, Unsacrificeable
from referee.desk.cards.terms import Measure
from referee.desk.cards.words import kind_words
from referee.desk.counters import check_order, tally
from referee.wording import counted, listed


@dataclass(frozen=True, slots=True)
class Entering:
    """A permanent of mine on its way in, and the ids of what it is to devour."""

    permanent: Permanent
    devours: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Meal:
    """An illegal one sacrifices nothing and gives no counters."""

    legal: bool
    counters: Mapping[str, int]
    sacrificed: tuple[str, ...]
    summary: str = field(compare=False)
    rulings: tuple[str, ...] = field(compare=False)
    steps: tuple[str, ...] = field(default=(), compare=False)


def devour(battlefield: Battlefield, entering: Sequence[Entering], order: Sequence[str] = ()) -> Survey[Meal]:
    """All of `entering` arrive at once."""
    arriving = [each.permanent.id for each in entering]
    require_distinct([*(each.id for each in battlefield), *arriving])
    for each in entering:
        require_permanent(each.permanent.versions[0])
        for victim in set(each.devours).difference(arriving):
            battlefield.find(victim, "devours")
    check_order(order, battlefield)
    return survey(lambda supposed: _meal(battlefield, supposed, entering, order), battlefield, arriving)


def _meal(
    battlefield: Battlefield, supposed: Supposed, entering: Sequence[Entering], order: Sequence[str]
) -> Meal:
    arriving = [each.permanent for each in entering]
    victims = Counter(victim for each in entering for victim in each.devours)
    before = Board(Scene(battlefield, supposed, arriving))
    for ruling, objection in _objections(before, entering, victims):
        return Meal(False, {}, (), f"Not allowed: {objection}.", (ruling,))

    after = Board(Scene(battlefield, supposed, arriving, gone=victims))  # what is eaten changes no counters
    after.reckoner.x = 0
    counters, meals, steps = {}, [], []
    decided = {"D1": True, "D2": not victims, "D3": bool(victims), "D4": len(victims) > 1, "X2": False}
    for each in entering:
        eater, eaten = before.scene.find(each.permanent.id), len(each.devours)
        appetite = _appetite(before, eater)
        for held in before.scene.candidates(EntersWith, eater):
            by_trigger = any(isinstance(does, EntersWith) and does.by_trigger for does in held.effect.does)
            if held.holder.id in victims and not by_trigger and before.applies(held, eater):
                raise UnreadError(held.holder, Aspect.COUNTERS)  # it may apply before it is eaten, or not
        apiece = 0
        if appetite:
            squared = appetite.counters_each.measure is Measure.DEVOURED
            apiece = eaten if squared else before.reckoner.count(appetite.counters_each, eater)
            meal = f"{eater.name} devours {counted(eaten, _food(appetite))}"
            steps += [f"{meal}, at {counted(apiece, 'counter')} each: {eaten * apiece}"] if eaten else []
        fed = after.scene.find(eater.id)
        counters[eater.id], changed, more_steps = tally(
            after, fed, order, devoured_for=eaten * apiece, as_cast=before
        )
        steps += more_steps
        decided["X2"] |= changed
        if appetite:
            decided["D2"] |= not eaten
            meals.append(f"{meal} and enters with {counted(counters[eater.id], '+1/+1 counter')}")
    no_meal = "Nothing that enters has devour, so nothing is sacrificed."
    return Meal(
        legal=True,
        counters=counters,
        sacrificed=tuple(each.id for each in battlefield if each.id in victims),  # D4
        summary=f"{listed(meals, 'while')}." if meals else no_meal,
        rulings=tuple(ruling for ruling, applies in decided.items() if applies),
        steps=tuple(steps),
    )


def may_devour(battlefield: Battlefield, entering: Sequence[Entering]) -> dict[str, list[str]]:
    """For each that enters, what it could devour. A doubtful one is listed, so that it can be asked about."""
    arriving = [each.permanent for each in entering]

    def allowed(board: Board, eater_id: str, victim: Permanent) -> bool:
        try:
            return not any(_unfit(board, board.scene.find(eater_id), victim))
        except (UnreadError, UnstatedError):
            return True

    try:
        board = Board(Scene(battlefield, {}, arriving))
    except (UnreadError, UnstatedError):
        return {eater.id: [each.id for each in battlefield if each.controller == ME] for eater in arriving}
    in_play = board.scene.permanents
    return {eater.id: [each.id for each in in_play if allowed(board, eater.id, each)] for eater in arriving}


def _appetite(board: Board, eater: Permanent) -> Devour | None:
    board.require(Aspect.DEVOUR, eater)
    appetites = list(board.changes(Devour, eater))
    if len(appetites) > 1:
        raise UnreadError(appetites[0][0].holder, Aspect.DEVOUR)  # which of them eats what is not stated
    return appetites[0][1] if appetites else None


def _food(appetite: Devour) -> str:
    return listed(map(kind_words, appetite.eats.kinds), "or")


def _objections(
    board: Board, entering: Sequence[Entering], victims: Counter[str]
) -> Iterator[tuple[str, str]]:
    """Each breach, as its ruling and the reason in words."""
    arriving = {each.id: each for each in board.scene.entering}
    for each in entering:
        eater = arriving[each.permanent.id]
        name = eater.name
        for victim_id in each.devours:
            if victim_id not in arriving:
                victim = board.scene.find(victim_id)
                yield from (("D1", reason) for reason in _unfit(board, eater, victim))
                if victims[victim_id] > 1:
                    yield "D5", f"{victim.name} can be devoured only once"
            elif not _appetite(board, eater):
                yield "D1", f"{name} does not have devour"
            elif victim_id == eater.id:
                yield "D5", f"{name} cannot devour itself"
            else:
                yield "D5", f"{name} cannot devour {arriving[victim_id].name}, which enters with it"


def _unfit(board: Board, eater: Permanent, victim: Permanent) -> Iterator[str]:
    appetite = _appetite(board, eater)
    if appetite is None:
        yield f"{eater.name} does not have devour"
    elif victim.controller != ME:
        yield f"{eater.name} cannot devour {victim.name}, which is an opponent's"
    elif not board.reckoner.includes(appetite.eats, eater, victim):
        yield f"{eater.name} devours only {_food(appetite)}s, and {victim.name} is not one"
    for held, _ in board.changes(Unsacrificeable, victim):
        yield f"{victim.name} cannot be sacrificed, because of {held.holder.name}"
    board.require(Aspect.SACRIFICE, victim)
