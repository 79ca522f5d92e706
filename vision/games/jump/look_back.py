"""Looks back from a card's arrival or departure, and ranks the ways in which it could have happened."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from vision.detect.cards.card import apart
from vision.games.jump.launches import AT_START_MM, NOTICED_WITHIN_S, SLOWED_FLIGHT_S, Launches, Leaving
from vision.games.jump.starts import Start
from vision.table.change import Change
from vision.table.model import TableCard
from vision.table.table_map import TableMap
from vision.throws.landing import Landing, find_landing
from vision.throws.throw import Evidence, Throw, weigh_throw

KNOCKED_MM = 110.0
SAME_MOMENT_S = 0.3
SETTLED = 2.0  # log-odds past which no more starts are tried
MOST_EXCUSED = 1.5  # of an odd start, by a plain flight
CALLED_START, CALLED_FLIGHT = 3.0, 1.5  # what the players' word adds


class Cause(StrEnum):
    """How a card came to lie where it lies, or to be gone."""

    FLICKED = "flicked"  # from a jump's start: whether it flew or slid is for the referee
    TOSSED = "tossed"
    CARRIED = "carried"
    UNCOVERED = "uncovered"
    NUDGED = "nudged"
    PICKED_UP = "picked_up"


@dataclass(frozen=True, eq=False)
class Flicked:
    start: Start
    throw: Throw
    at_start: TableCard | None

    @property
    def evidence(self) -> Evidence:
        both = self.start.evidence | self.throw.evidence
        return {name: round(float(weight), 1) for name, weight in both.items() if abs(weight) >= 0.05}

    @property
    def log_odds(self) -> float:
        """It must both start as a jump does and travel as one."""
        return min(
            sum(self.throw.evidence.values()), self.start.log_odds + min(self.throw.plainness, MOST_EXCUSED)
        )


@dataclass(frozen=True, eq=False)
class Explanation:
    cause: Cause
    card: TableCard | None  # the one that arrived, or else the one that left
    at_s: float
    flick: Flicked | None = None

    @property
    def log_odds(self) -> float:
        """Against the plainest explanation that is no jump."""
        return self.flick.log_odds if self.flick else 0.0


def look_back(
    change: Change,
    arrived: TableCard | None,
    *,
    called: bool = False,
    thorough: bool = False,
    expected: Leaving | None = None,
) -> list[Explanation]:
    """Likeliest first. Without an arrival, it asks whether a card has left.

    `called`: the players saw a jump. `thorough`: a card may have left from where the model had none.
    `expected`: a launch that is known already, to try first.
    """
    landing = find_landing(change, arrived) if arrived else None
    origin = change.model.place_before(arrived) if arrived else None
    ranked = [_ordinary(change, arrived, landing, origin)]
    if landing and landing.lay_there_before:
        return ranked
    launches = Launches(change, landing)
    # Most arrivals are a hand playing a card. Only a launch that was plainly seen can outweigh that hand.
    by_itself = landing is not None and not (landing.is_touched() or landing.is_uncovered())
    searches: list[Iterable[Leaving]] = (
        [[expected]]
        if expected and landing and expected.start.leads_to(landing.corners_mm.mean(axis=0))
        else []
    )
    searches += [launches.of_known_cards(SLOWED_FLIGHT_S if by_itself or thorough else NOTICED_WITHIN_S)]
    searches += (
        [launches.from_rows()]
        if called or thorough or (landing and not (landing.is_touched() and landing.is_uncovered()))
        else []
    )
    for search in searches:
        for leaving in search:
            if not (landing and origin and _came_from_elsewhere(change, origin, landing, leaving)):
                flick = _weighed(change, leaving, landing, called=called)
                if any(each.flick and _was_seen_as(flick, each.flick) for each in ranked):
                    continue
                ranked.append(
                    Explanation(Cause.FLICKED, arrived or leaving.card, flick.throw.launch.time_s, flick)
                )
                if flick.log_odds > SETTLED:
                    break
        if max(each.log_odds for each in ranked) > SETTLED:
            break
    return sorted(ranked, key=lambda each: -each.log_odds)


def _ordinary(
    change: Change, arrived: TableCard | None, landing: Landing | None, origin: TableCard | None
) -> Explanation:
    if landing is None:
        return Explanation(Cause.PICKED_UP, next(iter(change.left), None), change.time_s)
    uncovered = landing.is_uncovered() or landing.lay_there_before
    cause = Cause.CARRIED if landing.is_touched() else Cause.UNCOVERED if uncovered else Cause.TOSSED
    if origin and apart(origin.corners_mm(change.table_map.lane), landing.corners_mm) < KNOCKED_MM:
        cause = Cause.NUDGED
    return Explanation(cause, arrived, landing.seen.time_s)


def _weighed(change: Change, leaving: Leaving, landing: Landing | None, *, called: bool) -> Flicked:
    start = leaving.start.given({"the players saw a jump": CALLED_START * called})
    table_map = TableMap(start.lane, change.footage.reference)
    throw = weigh_throw(
        change.footage, table_map, leaving.launch, leaving.landing or landing, change.still.frame
    )
    more = {
        "the players saw it fly": CALLED_FLIGHT * called,
        "something landed": 1.5 * (not landing and any(map(start.leads_to, change.unexplained_mm))),
    }
    return Flicked(start, replace(throw, evidence=throw.evidence | more), leaving.card)


def _was_seen_as(supposed: Flicked, other: Flicked) -> bool:
    """A launch that was seen is not explained better by supposing it, then or while the card lay still."""
    first, second = supposed.throw.launch, other.throw.launch
    return (
        second.seen
        and not first.seen
        and first.time_s < second.time_s + SAME_MOMENT_S
        and apart(supposed.start.on_plane_mm, other.start.on_plane_mm) < AT_START_MM
    )


def _came_from_elsewhere(change: Change, origin: TableCard, landing: Landing, leaving: Leaving) -> bool:
    """The card that arrived had come to rest since the launch, or lay nearby until then."""
    if origin.since_s > leaving.launch.time_s + SAME_MOMENT_S:
        return True
    origin_mm = origin.corners_mm(change.table_map.lane)
    return (
        apart(origin_mm, leaving.start.on_plane_mm) > AT_START_MM
        and apart(origin_mm, landing.corners_mm) < KNOCKED_MM
        and change.shows(origin, leaving.launch.before)
    )
