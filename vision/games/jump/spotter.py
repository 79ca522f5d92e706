"""Changes to the table in, jumps out: a look back says how each card came or went."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

from referee.dexterity.facts import Doubt
from vision.detect.hands.hand import WindowSearch
from vision.games.jump.departure import QUIET_S, Departure
from vision.games.jump.held import HeldJump
from vision.games.jump.look_back import Flicked, LookBack
from vision.games.jump.measuring import MeasuredJump, measure
from vision.games.jump.setup import Flaw, Setup, find_setup, flaws_in
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.lane import Lane
from vision.table.tracker import TableTracker
from vision.throws.causes import Cause
from vision.throws.thrown import Ledger

LEAD_IN_S = 1.5  # before a launch: the hand's approach


class State(StrEnum):
    LOOKING = "looking"
    READY = "ready"
    IN_FLIGHT = "in_flight"


OnConsidered = Callable[[LookBack], None]
"""Hears of each coming or going that was no jump."""


class JumpSpotter:
    def __init__(
        self, tracker: TableTracker, hands: WindowSearch, on_considered: OnConsidered | None = None
    ) -> None:
        self.tracker = tracker
        self.hands = hands
        self.setup: Setup | None = None
        self.flaws: list[Flaw] = []
        self.was_ready = False
        self.ledger = Ledger()
        self._on_considered = on_considered or (lambda _: None)
        self._departure: Departure | None = None
        self._held: HeldJump | None = None
        self._unsurveyed: Change | None = None

    @property
    def state(self) -> State:
        if self._departure or self._held:
            return State.IN_FLIGHT
        return State.READY if self.setup and not self.tracker.lost else State.LOOKING

    @property
    def is_keen(self) -> bool:
        return bool(self._departure or self.setup)

    @property
    def first_mm(self) -> Millimetres | None:
        return self._departure.reach_mm if self._departure else None

    def restart(self) -> None:
        self.ledger.restart()

    def see(self, change: Change | None, time_s: float, *, claimed: bool) -> list[MeasuredJump]:
        jumps = self._follow(change, claimed=claimed)
        jumps = self._release(math.inf if jumps else time_s) + jumps
        if self._departure:
            self.tracker.footage.treasure(self._departure.change.time_s, time_s)
            self._departure.work_ahead(time_s, self.hands)
            jumps += self._give_up() if self._departure.is_overdue(self.tracker, time_s) else []
        elif self._unsurveyed and not (jumps or claimed):  # a verdict does not wait for a hint
            self._survey(self._unsurveyed)
        return jumps

    def finish(self, change: Change | None, time_s: float, *, claimed: bool) -> list[MeasuredJump]:
        jumps = self._follow(change, claimed=claimed, last=True)
        jumps = self._release() + jumps
        recent = claimed or any(each.began_s > time_s - LEAD_IN_S - 1 for each in self.ledger.traces.values())
        if not (recent or self._departure) and (now := self.tracker.now()):
            self._note_departure(now, thorough=True)
        cut_short = self._departure and self._departure.quiet_for_s(self.tracker, time_s) < QUIET_S / 2
        return jumps + self._give_up(Doubt.REST_UNSEEN if cut_short else None)

    def remember(self, jump: MeasuredJump) -> MeasuredJump:
        self.tracker.footage.treasure(jump.trace.began_s - LEAD_IN_S, jump.frame.time_s)
        return self.ledger.entered(jump)

    def _follow(self, change: Change | None, *, claimed: bool, last: bool = False) -> list[MeasuredJump]:
        if change is None:
            return []
        if claimed:
            self._departure = self._held = None
            change = replace(change, arrived=(), left=(), unexplained_mm=(), noticed=True)
        jumps = []
        if change.is_first:
            jumps = self._release() + self._give_up(Doubt.CAMERA_MOVED)
            self.ledger.forget()
        expected, self._held = None, self._held and self._held.in_clearer_view(change, self.hands)
        if self._departure and self._departure.was_only_hidden(change):
            self._departure = None
        if self._departure:
            self._departure.unexplained_mm += change.unexplained_mm
            expected = self._departure.leaving_for(change) if self._departure.flick.belief.is_sure else None
        looks = [LookBack(change, card, self.hands, expected=expected) for card in change.arrived]
        for look in sorted(looks, key=lambda each: -each.flick.belief.chance if each.flick else 0):
            jumps += self._call(look, last=last)
        if (change.left or change.unexplained_mm) and not (jumps or self._departure or self._held):
            self._note_departure(change)
        if change.arrived or change.left or change.is_first or change.noticed:
            self._unsurveyed = change
        return jumps

    def _call(self, look: LookBack, *, last: bool) -> list[MeasuredJump]:
        if not (flick := look.flick):
            if look.cause is Cause.TOSSED:  # the players may yet say that it was a jump
                self.tracker.footage.treasure(look.at_s - LEAD_IN_S, look.change.time_s)
            if self._departure and look.likeliest and look.likeliest.if_it_flew.is_sure:
                self._departure.passed_over.append(look)
            if not self.ledger.has_launch_at(look.at_s):
                self._on_considered(look)
            return []
        rival = self._held if self._held and self._held.is_of(flick) else None
        if self.ledger.has_launch_at(look.at_s):
            return []
        if rival and rival.flick.belief.chance >= flick.belief.chance:
            self._held = rival.beside(flick)
            return []
        if (jump := self._measured(look, flick, last=last)) is None:
            self._on_considered(look)
            return []
        earlier = [] if rival else self._release()
        held, self.setup = HeldJump(jump, flick), None
        self._held = held.beside(rival.flick) if rival else held
        self._departure = self._departure if jump.in_doubt else None  # its search of the lane goes on
        self.tracker.footage.treasure(look.at_s - LEAD_IN_S, look.change.time_s)
        if self._held.must_wait:
            return earlier
        self._held = None
        return [*earlier, self.remember(jump)]

    def _measured(self, look: LookBack, flick: Flicked, *, last: bool) -> MeasuredJump | None:
        change, card, plane = look.change, look.arrived, look.change.model.plane
        assert card
        at_rest = not last or change.still.holds_still(plane, card.corners_mm(Lane.of(plane)))
        contact = self._departure.contact_for(flick) if self._departure else None
        return measure(change, flick, card, self.hands, None if at_rest else Doubt.REST_UNSEEN, contact)

    def _is_new(self, flick: Flicked) -> bool:
        return not (self._held and self._held.is_of(flick)) and not self.ledger.has_launch_at(flick.launch_s)

    def _release(self, time_s: float = math.inf) -> list[MeasuredJump]:
        """The held jump, once it is due. The players may have had it called meanwhile."""
        if (held := self._held) is None or (now := self.tracker.now()) is None:
            return []
        if held.is_disproved(now) or self.ledger.has_launch_at(held.flick.launch_s):
            self._held = None
        elif held.is_due(time_s):
            self._held = None
            if self._departure and held.is_of(self._departure.flick):
                self._departure = None
            return [self.remember(held.checked(now).jump)]
        return []

    def _note_departure(self, change: Change, *, thorough: bool = False) -> None:
        look = LookBack(change, None, self.hands, thorough=thorough, after_s=self.ledger.busy_until_s)
        if look.flick and self._is_new(look.flick):
            self._departure, self.setup = Departure(change, look.flick, [*change.unexplained_mm]), None
            self.tracker.footage.treasure(look.at_s - LEAD_IN_S, change.time_s)
        elif change.left and not change.arrived and look.likeliest and not look.flick:
            self._on_considered(look)

    def _give_up(self, doubt: Doubt | None = None) -> list[MeasuredJump]:
        departure, self._departure, now = self._departure, None, self.tracker.now()
        if departure is None or now is None or not self._is_new(departure.flick):
            return []
        jump = departure.concluded(now, self.hands, Doubt.CAMERA_MOVED if self.tracker.lost else doubt)
        return [self.remember(jump)] if jump else []

    def _survey(self, change: Change) -> None:
        self._unsurveyed, scene = None, change.scene()
        setup = find_setup(scene)
        self.setup = (
            setup if setup and change.shows(change.model.cards[scene.cards.index(setup.devil)]) else None
        )
        self.was_ready |= self.setup is not None
        self.flaws = flaws_in(scene, self.setup)
