"""Frames in, attempts out. It glances at a few frames a second, and looks hard only when the states ask."""

import math
from dataclasses import dataclass

import cv2

from calibration.plane import Plane
from calibration.saved import Calibration
from vision.games.jump.follower import Follower
from vision.games.jump.observer import Observation
from vision.games.jump.setup import Setup
from vision.games.jump.stage import Stage, View
from vision.games.jump.states import Signs, State, Task, Watch, step
from vision.games.jump.survey import Flaw, Survey, survey
from vision.motion.difference import CHANGE_TONES, changed, difference
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Picture
from vision.table.flat import CARD_SIZE_MM
from vision.table.lane import Lane
from vision.throws.contact import WindowSearch
from vision.video.footage import Footage
from vision.video.frame import Frame

GLANCE_EVERY_S = 0.095  # the footage keeps the frames between, for when Devil turns out to have left
ATTEMPT_GLANCE_EVERY_S = 0.06
STIR_SHARE = 0.0004  # of the picture: a fingertip, or a card's edge that has moved
LOOKS_TO_GIVE_UP = 3  # a set-up that no later look confirms is gone, or never was one
LOST_FOR_S = 0.5  # an arm across the lens passes sooner


@dataclass(frozen=True, eq=False)
class Sighting:
    """An attempt with its footage. Each frame comes with the lane as that frame shows it."""

    observation: Observation
    footage: list[tuple[Frame, Lane]]


class Watcher:
    def __init__(self, hands: WindowSearch, saved: Calibration | None = None) -> None:
        self.survey: Survey | None = None
        self.calibration = saved
        self.stage: Stage | None = None
        self._hands = hands
        self._watch = Watch()
        self._footage = Footage()
        self._follower: Follower | None = None
        self._glanced_s = -math.inf
        self._glance: Thumbnail | None = None  # the last that differed from the one before
        self._looked_at: Thumbnail | None = None
        self._view: View | None = None
        self._looked_at_view: View | None = None
        self._registered = False  # whether the latest glance could be placed on the stage
        self._failed_looks = 0
        self._signs = Signs(0.0)

    @property
    def state(self) -> State:
        return self._watch.state

    @property
    def lane(self) -> Lane | None:
        """As the latest frames show it."""
        stage, view = self.stage, self._view
        return stage.lane_in(view) if stage and view else None

    def feed(self, frame: Frame) -> Sighting | None:
        if not self._footage.wants(frame):
            return None
        if self._glance and frame.size_px != self._glance.frame.size_px:
            return self._start_afresh()
        frame = frame.compact()
        self._footage.add(frame)
        if frame.time_s - self._glanced_s < (ATTEMPT_GLANCE_EVERY_S if self._follower else GLANCE_EVERY_S):
            return None
        self._glanced_s = frame.time_s
        glance = Thumbnail(frame)
        self._signs = self._read_signs(glance)
        self._watch, task = step(self._watch, self._signs)
        return self._do(task, glance)

    def finish(self) -> Sighting | None:
        """The end of the frames closes an open attempt."""
        if self._follower is None:
            return None
        self._watch = self._watch.entering(State.LOOKING, self._glanced_s)
        return self._ended(self._follower.close(ended=True))

    def _start_afresh(self) -> Sighting | None:
        sighting = self.finish()
        self.stage = self._view = self._glance = self._looked_at = None
        self._watch, self._footage = Watch(), Footage()
        return sighting

    def _read_signs(self, glance: Thumbnail) -> Signs:
        time_s, last = glance.time_s, self._signs
        moving = self._glance is None or _differ(glance, self._glance)
        if not moving and self._follower is None:
            return Signs(time_s, False, last.changed, last.devil_in_place)
        self._glance = glance if moving else self._glance
        stage, earlier = self.stage, self._view
        view = stage.view(glance, earlier) if stage and earlier else None
        self._registered = view is not None
        if not (stage and earlier and view):
            stale = self._looked_at is None or _differ(glance, self._looked_at)
            blinded = earlier is not None and time_s - earlier.time_s < LOST_FOR_S
            return Signs(time_s, moving, stale, last.devil_in_place and blinded)
        self._view = view
        moving = stage.stirs(view, earlier)
        in_place = self._failed_looks < LOOKS_TO_GIVE_UP and stage.devil_offset_mm(view) is not None
        if self._follower:
            landed = self._follower.has_landed(view, moving=moving)
            return Signs(time_s, moving, True, in_place, landed, self._follower.creeping)
        stale = self._looked_at_view is None or stage.stirs(view, self._looked_at_view, anywhere=not in_place)
        return Signs(time_s, moving, stale, in_place)

    def _do(self, task: Task | None, glance: Thumbnail) -> Sighting | None:
        if task is Task.LOOK:
            self._look(glance)
        elif task is Task.LAUNCH and self.stage and self._view:
            self._follower = Follower(self.stage, self._view, self._footage, self._hands)
        elif task is Task.MEASURE and self._follower and self._follower.measure():
            self._watch = self._watch.entering(State.LOOKING, glance.time_s)
            return self._ended(self._follower.observation)
        elif task is Task.CLOSE and self._follower:
            return self._ended(self._follower.close())
        elif task is Task.DROP:
            return self._ended(None)
        return None

    def _look(self, glance: Thumbnail) -> None:
        picture = glance.frame.colour()
        found = survey(picture, self._last_plane(picture))
        if found.setup and self._lies_on_old_row(found.setup):
            found = Survey(found.scene, None, [Flaw.NO_DEVIL])
        self._looked_at, self._looked_at_view = glance, self._view
        if found.scene:
            self.calibration = Calibration.of(found.scene.plane, picture)
        if found.setup:
            self.stage = Stage(found.setup, glance)
            self._view = self._looked_at_view = self.stage.first
            self._registered = True
            self._watch = self._watch.entering(State.READY, glance.time_s)
        self._failed_looks = 0 if found.setup else self._failed_looks + (self.state is State.READY)
        if self._failed_looks == LOOKS_TO_GIVE_UP and self.state is State.READY:
            self._watch = self._watch.entering(State.LOOKING, glance.time_s)
        if found.setup or self.state is State.LOOKING:  # else a hand hides a set-up that still stands
            self.survey = found
        self._signs = Signs(glance.time_s, devil_in_place=self.state is State.READY)

    def _lies_on_old_row(self, setup: Setup) -> bool:
        """After a short jump Devil may point at the rest of the row, across a line that is no edge."""
        stage, lane = self.stage, self.lane
        if not (stage and lane and self._registered):
            return False
        across_mm, along_mm = lane.to_mm(setup.devil.corners_px).mean(axis=0)
        return bool(abs(across_mm) < CARD_SIZE_MM[1] and CARD_SIZE_MM[1] / 2 < along_mm < stage.row_end_mm)

    def _last_plane(self, picture: Picture) -> Plane | None:
        saved = self.calibration
        return saved.plane if saved and saved.still_fits(picture) else None

    def _ended(self, observation: Observation | None) -> Sighting | None:
        follower, self._follower = self._follower, None
        assert follower
        self._footage.launch_s = None
        # After a jump the table is known. After anything else, the set-up may have been changed.
        self._looked_at, self._looked_at_view = (self._glance, self._view) if observation else (None, None)
        self._signs = Signs(
            self._glanced_s, changed=not observation, devil_in_place=self._signs.devil_in_place
        )
        return Sighting(observation, follower.footage()) if observation else None


def _differ(first: Thumbnail, second: Thumbnail) -> bool:
    if cv2.norm(first.tones, second.tones, cv2.NORM_INF) <= CHANGE_TONES:
        return False
    return bool(changed(difference(first.tones, second.tones)).mean() > STIR_SHARE)
