"""Follows one open attempt through the footage, and decides when there is something to measure."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from referee.facts import Doubt
from vision.games.jump.landing import new_patches
from vision.games.jump.observer import TIDYING_MM, Observation, Observer, find_launch
from vision.games.jump.rest import Rest
from vision.games.jump.setup import Setup
from vision.games.jump.stage import Stage, View
from vision.games.jump.states import SETTLE_S
from vision.games.jump.survey import survey
from vision.motion.difference import changed
from vision.motion.masks import grown
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Picture
from vision.table.lane import Lane
from vision.throws.contact import WindowSearch
from vision.throws.course import arms
from vision.video.footage import Footage
from vision.video.frame import Frame

APPROACH_S = (0.15, 0.35)  # before the launch, a few frames show the hand
FOLLOW_THROUGH_S, USUAL_FLIGHT_S = 0.3, 1.2
AVERAGED_FRAMES = 3
BEATS_TO_SETTLE, LONGEST_SETTLE_S = 1.6, 0.7
STIRRING_SHARE = 0.04  # of a patch
ARM_SHARE = 0.5
LANDED_CARDS = 0.3, 2.0  # the area that Devil changes: less on a like table, more with its shadow


class Follower:
    def __init__(self, stage: Stage, latest: View, footage: Footage, hands: WindowSearch) -> None:
        self.observation: Observation | None = None
        self.creeping = False
        self.stage = self._watched_stage = stage  # they differ once the set-up has been read again
        self._footage = footage
        self._views: dict[Frame, View | None] = {latest.glance.frame: latest}
        self._latest = latest
        self._moved_s, self._settle_s = latest.time_s, LONGEST_SETTLE_S
        self._contact_sought = False
        self._patches: list[Picture] = []
        launch, doubt = find_launch(stage, self._backwards()), stage.setup.doubt
        if stage.was_tidied(launch.before):
            doubt = self._restage(launch.before)
            launch = find_launch(self.stage, self._backwards()) if self.stage is not stage else launch
        footage.launch_s = launch.time_s
        self._observer = Observer(self.stage, launch, hands, doubt)

    def has_landed(self, view: View, *, moving: bool) -> bool:
        """Whether something new lies still, with no hand on it."""
        if moving:  # slow motion may hold each frame for a while, and a held frame is no rest
            self._settle_s = float(
                np.clip(BEATS_TO_SETTLE * (view.time_s - self._moved_s), SETTLE_S, LONGEST_SETTLE_S)
            )
            self._moved_s = view.time_s
        if self.stage is self._watched_stage:
            self._views.setdefault(view.glance.frame, view)
        self._latest = self._view(view.glance.frame, view.glance) or self._latest
        self._views = {frame: self._views[frame] for frame in self._footage if frame in self._views}
        self._work_ahead()
        still = self._still(self._settle_s)
        if still[0].time_s <= self._observer.launch.time_s:
            return False
        change = self.stage.new_in(still[-1], self._observer.launch.before)
        stirring = grown(changed(still[-1].minus(still[0])), 3)
        arm = arms(self.stage, change & ~self.stage.vacated)
        self._patches = [
            patch
            for patch in new_patches(self.stage, change)
            if (patch & stirring).sum() < STIRRING_SHARE * patch.sum()
            and (patch & arm).sum() < ARM_SHARE * patch.sum()
        ]
        return bool(self._patches)

    def measure(self) -> bool:
        """Whether that settled it. `observation` is then the attempt, or None if there was none."""
        still = self._still(self._settle_s)
        rest = self._observer.find_rest(still, self._patches)
        found = rest.resting.devil is not None and not rest.row_lost
        self.creeping = found and not self._observer.lies_still(rest, still)
        if not found or self.creeping:
            return False
        self.observation = self._observer.conclude(self._all_views(), rest)
        return True

    def close(self, *, ended: bool = False) -> Observation | None:
        """The last chance. `ended`: there are no more frames."""
        last_frame = self._footage.between(0)[-1]
        self._latest = self._view(last_frame) or self._latest
        lost = self._latest.glance.frame is not last_frame
        still = self._still(self._settle_s)
        change = self.stage.new_in(still[-1], self._observer.launch.before)
        patches = [] if lost else new_patches(self.stage, change)
        rest = self._observer.find_rest(still, patches)
        if ended and not (rest.resting.devil and self._observer.lies_still(rest, still)):
            still = self._still(0.03)
            rest = self._observer.find_rest(still, patches)
        doubt = Doubt.CAMERA_MOVED if lost else self._why_unmeasured(rest, still, change, ended=ended)
        return self._observer.conclude(self._all_views(), rest, doubt)

    def footage(self) -> list[tuple[Frame, Lane]]:
        views = [view for view in (*self._views.values(), self._latest) if view]
        nearest = (min(views, key=lambda view: abs(view.time_s - frame.time_s)) for frame in self._footage)
        return [(frame, self.stage.lane_in(view)) for frame, view in zip(self._footage, nearest, strict=True)]

    def _work_ahead(self) -> None:
        """While Devil is in the air, so that the verdict need not wait for it."""
        launch = self._observer.launch
        since_s = self._latest.time_s - launch.time_s
        if launch.sudden and since_s < USUAL_FLIGHT_S:
            views = self._all_views()
            if since_s >= FOLLOW_THROUGH_S and not self._contact_sought:
                self._contact_sought = True
                self._observer.see_contact(views)

    def _why_unmeasured(self, rest: Rest, still: list[View], change: Picture, *, ended: bool) -> Doubt | None:
        if rest.resting.devil:
            return None if self._observer.lies_still(rest, still) else Doubt.REST_UNSEEN
        arm = arms(self.stage, change & ~self.stage.vacated)
        if self.stage.cards_in(arm & self.stage.lane_mask) > 0.7:
            return Doubt.REST_HIDDEN
        if ended and self.stage.stirs(still[-1], still[0]):
            return Doubt.REST_UNSEEN
        sizes = (self.stage.cards_in(patch) for patch in new_patches(self.stage, change & ~arm))
        return Doubt.REST_UNCLEAR if any(LANDED_CARDS[0] < size < LANDED_CARDS[1] for size in sizes) else None

    def _restage(self, before: View) -> Doubt | None:
        """Read the set-up again, just before the launch. Returns the doubt that is left."""
        fresh = survey(before.glance.frame.colour(), self.stage.setup.lane.plane).setup
        if fresh is None or not self._has_same_devil(fresh, before):
            return self.stage.setup.doubt or Doubt.ROW_UNCLEAR
        self.stage = Stage(fresh, before.glance)
        self._views, self._latest = {before.glance.frame: self.stage.first}, self.stage.first
        return fresh.doubt

    def _has_same_devil(self, fresh: Setup, view: View) -> bool:
        moved_mm = self.stage.lane_in(view).to_mm(fresh.devil.corners_px) - self.stage.setup.devil_mm
        return bool(np.linalg.norm(moved_mm.mean(axis=0)) < TIDYING_MM)

    def _still(self, span_s: float) -> list[View]:
        """A few views that span the last moments."""
        frames = self._footage.between(0, self._latest.time_s)
        first = max(
            int(np.searchsorted([frame.time_s for frame in frames], self._latest.time_s - span_s + 0.01)) - 1,
            0,
        )
        spanned = frames[first:]
        seen = [frame for frame in spanned[1:-1] if frame in self._views]
        return self._viewed([*spanned[:1], *seen[: AVERAGED_FRAMES - 2], *spanned[1:][-1:]]) or [self._latest]

    def _all_views(self) -> list[View]:
        in_place_s = self._observer.launch.in_place.time_s
        earlier = self._footage.between(0, in_place_s)
        approach = [
            min(earlier, key=lambda frame: abs(frame.time_s - in_place_s + back_s))
            for back_s in APPROACH_S
            if earlier
        ]
        frames = {*earlier[:1], *approach, *self._footage.between(in_place_s)}
        return self._viewed(sorted(frames, key=lambda frame: frame.time_s)) or [self._latest]

    def _backwards(self) -> Iterator[View]:
        return chain(filter(None, map(self._view, reversed(list(self._footage)))), [self._latest])

    def _viewed(self, frames: list[Frame]) -> list[View]:
        return [view for view in map(self._view, frames) if view]

    def _view(self, frame: Frame, glance: Thumbnail | None = None) -> View | None:
        if frame not in self._views:
            placed = (view for view in (*self._views.values(), self._latest) if view)
            near = min(placed, key=lambda view: abs(view.time_s - frame.time_s))
            self._views[frame] = self.stage.view(glance or Thumbnail(frame), near)
        return self._views[frame]
