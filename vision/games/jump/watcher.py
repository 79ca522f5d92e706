"""Frames in, jumps out. The table's tracker says what came and went, and a look back says how."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from calibration.saved import Calibration
from referee.dexterity.facts import Doubt
from vision.games.jump.departure import QUIET_S, Departure
from vision.games.jump.held import HeldJump
from vision.games.jump.look_back import Cause, Explanation, look_back
from vision.games.jump.measuring import MeasuredJump, measure
from vision.games.jump.setup import Flaw, Setup, find_setup, flaws_in, is_dark
from vision.table.change import Change
from vision.table.lane import Lane
from vision.table.tracker import TableTracker
from vision.throws.contact import WindowSearch
from vision.video.frame import Frame

WATCH_EVERY_S = 0.095  # the footage keeps the frames between, for a look back
KEEN_WATCH_EVERY_S = 0.06
SAME_LAUNCH_S = 0.45
LEAD_IN_S = 1.5  # before a launch: the hand's approach
LIGHT_CHECK_EVERY_S, DARK_PX = 1.0, 160


class State(StrEnum):
    LOOKING = "looking"
    READY = "ready"
    IN_FLIGHT = "in_flight"


OnConsidered = Callable[[Change, list[Explanation]], None]
"""Hears of each coming or going that was no jump, with its explanations, likeliest first."""


@dataclass(frozen=True, eq=False)
class Called:
    """What is remembered of a jump that has been given out, so that it is not counted twice."""

    number: int
    launch_s: float
    devil: tuple[int, float] | None  # the card's id, and since when it has lain where it came to rest


class Watcher:
    def __init__(
        self,
        hands: WindowSearch,
        saved: Calibration | None = None,
        on_considered: OnConsidered | None = None,
    ) -> None:
        self.tracker = TableTracker(saved)
        self.hands = hands
        self.setup: Setup | None = None
        self.flaws: list[Flaw] = []
        self.called: list[Called] = []
        self.claims: Callable[[Change], bool] | None = None  # another game's first look: True if it is theirs
        self._on_considered = on_considered or (lambda *_: None)
        self._departure: Departure | None = None
        self._held: HeldJump | None = None
        self._unsurveyed: Change | None = None
        self._watched_s = self._light_checked_s = -math.inf
        self._latest: Frame | None = None
        self._dark = False
        self._jumps = 0

    @property
    def state(self) -> State:
        if self._departure or self._held:
            return State.IN_FLIGHT
        return State.READY if self.setup and not self.tracker.lost else State.LOOKING

    @property
    def advice(self) -> list[Flaw]:
        model = self.tracker.model
        no_cards = self.tracker.lost or not (model and model.cards)
        return [Flaw.TOO_DARK] * self._dark + ([Flaw.NO_CARDS] if no_cards else self.flaws)

    def feed(self, frame: Frame) -> list[MeasuredJump]:
        if self._latest is None:
            self._start()
        if (kept := self.tracker.footage.add(frame)) is None:
            return []
        self._latest = kept
        if kept.time_s - self._watched_s < (
            KEEN_WATCH_EVERY_S if self._departure or self.setup or self.claims else WATCH_EVERY_S
        ):
            return []
        self._watched_s = kept.time_s
        if kept.time_s - self._light_checked_s >= LIGHT_CHECK_EVERY_S:
            self._light_checked_s, self._dark = kept.time_s, is_dark(kept.colour(DARK_PX))
        jumps = self._follow(self.tracker.watch(kept, self._departure.reach_mm if self._departure else None))
        jumps = self._release(at_once=bool(jumps)) + jumps
        if self._departure:
            self.tracker.footage.treasure(self._departure.change.time_s, kept.time_s)
            self._departure.work_ahead(kept.time_s, self.hands)
            jumps += self._give_up() if self._departure.is_overdue(self.tracker, kept.time_s) else []
        elif self._unsurveyed and not jumps:  # a verdict does not wait for a hint
            self._survey(self._unsurveyed)
        return jumps

    def finish(self) -> list[MeasuredJump]:
        """The frames have ended, or broken off. More may be fed afterwards, on any clock."""
        if (latest := self._latest) is None:
            return []
        self._latest = None
        jumps = self._follow(self.tracker.watch(latest, last=True), last=True)
        jumps = self._release(at_once=True) + jumps
        recent = any(each.launch_s > latest.time_s - LEAD_IN_S - 1 for each in self.called)
        if not (recent or self._departure) and (now := self.tracker.now()):
            self._note_departure(now, thorough=True)
        cut_short = self._departure and self._departure.quiet_for_s(self.tracker, latest.time_s) < QUIET_S / 2
        return jumps + self._give_up(Doubt.REST_UNSEEN if cut_short else None)

    def remember(self, jump: MeasuredJump, number: int | None = None) -> MeasuredJump:
        """Without a `number`, it is a new jump."""
        self._jumps += number is None
        jump = replace(jump, number=number or self._jumps)
        devil = (jump.devil.id, jump.devil.since_s) if jump.devil else None
        launch_s = jump.frame.time_s if jump.attempt.launch_s is None else jump.attempt.launch_s
        self.called = [*self.called[-20:], Called(jump.number, launch_s, devil)]
        self.tracker.footage.treasure(launch_s - LEAD_IN_S, jump.frame.time_s)
        return jump

    def called_at(self, launch_s: float) -> Called | None:
        return next((each for each in self.called if abs(each.launch_s - launch_s) < SAME_LAUNCH_S), None)

    def _start(self) -> None:
        self.tracker.restart()
        self._watched_s = self._light_checked_s = -math.inf
        self.called = [
            replace(each, launch_s=-math.inf, devil=each.devil and (each.devil[0], -math.inf))
            for each in self.called[-1:]
        ]

    def _follow(self, change: Change | None, *, last: bool = False) -> list[MeasuredJump]:
        if change is None:
            return []
        if self.claims and self.claims(change):
            self._departure, change = (
                None,
                replace(change, arrived=(), left=(), unexplained_mm=(), noticed=True),
            )
        jumps = []
        if change.is_first:
            jumps = self._release(at_once=True) + self._give_up(Doubt.CAMERA_MOVED)
            self.called = []
        expected = None
        if self._departure and self._departure.was_only_hidden(change):
            self._departure = None
        if self._departure:
            self._departure.unexplained_mm += change.unexplained_mm
            expected = self._departure.leaving_for(change)
        ranked = [look_back(change, card, expected=expected) for card in change.arrived]
        for explanations in sorted(ranked, key=lambda each: -each[0].log_odds):
            jumps += self._call(change, explanations, last=last)
        if (change.left or change.unexplained_mm) and not jumps and not self._departure:
            self._note_departure(change)
        if change.arrived or change.left or change.is_first or change.noticed:
            self._unsurveyed = change
        return jumps

    def _call(self, change: Change, explanations: list[Explanation], *, last: bool) -> list[MeasuredJump]:
        best = explanations[0]
        if best.flick and best.card and self._is_new(best.at_s):
            plane = change.model.plane
            at_rest = not last or change.still.holds_still(plane, best.card.corners_mm(Lane.of(plane)))
            doubt = None if at_rest else Doubt.REST_UNSEEN
            contact = self._departure.contact_for(best.flick) if self._departure else None
            if jump := measure(change, best.flick, best.card, self.hands, doubt, contact):
                self._departure = self.setup = None
                if not self._held and (held := HeldJump.if_in_doubt(jump, best.flick)):
                    self._held = held
                    self.tracker.footage.treasure(best.at_s - LEAD_IN_S, change.time_s)
                    return []
                return [self.remember(jump)]
        if best.cause is Cause.TOSSED:  # the players may yet say that it was a jump
            self.tracker.footage.treasure(best.at_s - LEAD_IN_S, change.time_s)
        if self._is_new(best.at_s):
            self._on_considered(change, explanations)
        return []

    def _is_new(self, launch_s: float) -> bool:
        is_held = self._held and abs(self._held.launch_s - launch_s) < SAME_LAUNCH_S
        return not (is_held or self.called_at(launch_s))

    def _release(self, *, at_once: bool) -> list[MeasuredJump]:
        """The held jump, once it is due. The players may have had it called meanwhile."""
        if (held := self._held) is None or (now := self.tracker.now()) is None:
            return []
        if held.is_disproved(now) or self.called_at(held.launch_s):
            self._held = None
        elif at_once or held.is_due(self._watched_s):
            self._held = None
            return [self.remember(held.jump)]
        return []

    def _note_departure(self, change: Change, *, thorough: bool = False) -> None:
        explanations = look_back(change, None, thorough=thorough)
        best = explanations[0]
        if best.flick and self._is_new(best.at_s):
            self._departure, self.setup = Departure(change, best.flick, [*change.unexplained_mm]), None
            self.tracker.footage.treasure(best.at_s - LEAD_IN_S, change.time_s)
        elif change.left and not change.arrived and not best.flick and len(explanations) > 1:
            self._on_considered(change, explanations)

    def _give_up(self, doubt: Doubt | None = None) -> list[MeasuredJump]:
        departure, self._departure, now = self._departure, None, self.tracker.now()
        if departure is None or now is None:
            return []
        jump = departure.concluded(now, self.hands, Doubt.CAMERA_MOVED if self.tracker.lost else doubt)
        return [self.remember(jump)] if jump else []

    def _survey(self, change: Change) -> None:
        self._unsurveyed, scene = None, change.scene()
        setup = find_setup(scene)
        self.setup = (
            setup if setup and change.shows(change.model.cards[scene.cards.index(setup.devil)]) else None
        )
        self.flaws = flaws_in(scene, self.setup)
