"""The watcher's decisions, as a pure step over what each glance shows."""

import math
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

SETTLE_S = 0.2  # longer than a card rocks after landing, shorter than a reach to pick it up
FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.3, 1.6  # between looks at a table that keeps changing: a look is costly
RETRY_S = 0.1
QUIET_S = 1.2  # with nothing moving for this long, Devil is not coming down in view
LONGEST_FLIGHT_S = 12.0  # a jump slowed eightfold


class State(StrEnum):
    LOOKING = "looking"
    READY = "ready"
    IN_FLIGHT = "in_flight"
    SETTLING = "settling"


class Task(Enum):
    LOOK = auto()  # for a set-up
    LAUNCH = auto()  # Devil has left: open an attempt
    MEASURE = auto()  # something new lies still
    CLOSE = auto()  # end the attempt with whatever is known
    DROP = auto()  # there was no attempt


@dataclass(frozen=True, slots=True)
class Signs:
    time_s: float
    moving: bool = False
    changed: bool = False  # since the last look
    devil_in_place: bool = False
    landed: bool = False  # something new and card-sized has lain still for SETTLE_S
    creeping: bool = False  # the last measurement found Devil, not quite at rest


@dataclass(frozen=True, slots=True)
class Watch:
    state: State = State.LOOKING
    since_s: float = 0.0
    moved_s: float = -math.inf
    next_try_s: float = -math.inf
    pause_s: float = FIRST_PAUSE_S

    @property
    def is_open(self) -> bool:
        """Whether an attempt is under way."""
        return self.state in (State.IN_FLIGHT, State.SETTLING)

    def entering(self, state: State, time_s: float) -> "Watch":
        return Watch(state, time_s, self.moved_s, time_s)


def step(watch: Watch, signs: Signs) -> tuple[Watch, Task | None]:
    if signs.moving:
        watch = replace(watch, moved_s=signs.time_s)
    return _during_attempt(watch, signs) if watch.is_open else _between_attempts(watch, signs)


def _between_attempts(watch: Watch, signs: Signs) -> tuple[Watch, Task | None]:
    now_s = signs.time_s
    if watch.state is State.READY and not signs.devil_in_place:
        return watch.entering(State.IN_FLIGHT, now_s), Task.LAUNCH
    if watch.state is State.LOOKING and signs.devil_in_place:
        watch = watch.entering(State.READY, now_s)
    settled = now_s - watch.moved_s >= SETTLE_S
    if not signs.changed:
        return replace(watch, pause_s=FIRST_PAUSE_S), None
    early_s = watch.pause_s / 2 if settled else 0.0  # a pause in the play is the best moment for a look
    if now_s < watch.next_try_s - early_s or (watch.state is State.READY and not settled):
        return watch, None
    return replace(
        watch, next_try_s=now_s + watch.pause_s, pause_s=min(2 * watch.pause_s, LONGEST_PAUSE_S)
    ), Task.LOOK


def _during_attempt(watch: Watch, signs: Signs) -> tuple[Watch, Task | None]:
    now_s = signs.time_s
    if signs.devil_in_place:  # a hand passed over it
        return watch.entering(State.READY, now_s), Task.DROP
    if now_s - max(watch.moved_s, watch.since_s) >= QUIET_S or now_s - watch.since_s >= LONGEST_FLIGHT_S:
        return watch.entering(State.LOOKING, now_s), Task.CLOSE
    if signs.landed and now_s >= watch.next_try_s - signs.creeping * (watch.pause_s - RETRY_S):
        next_try_s, pause_s = now_s + watch.pause_s, min(watch.pause_s + RETRY_S, LONGEST_PAUSE_S)
        return replace(watch, state=State.SETTLING, next_try_s=next_try_s, pause_s=pause_s), Task.MEASURE
    return replace(watch, state=State.SETTLING if signs.landed else State.IN_FLIGHT), None
