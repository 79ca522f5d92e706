"""Devil K. Nevil: from a filmed jump, a photo or a player's taps to the verdict and what is shown of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np

from api.service.errors import TapNeeded
from api.service.judging import coaching
from api.service.judging.considered import Considered
from api.service.judging.exhibit import Json
from api.service.judging.games.foul import foul_in
from api.service.judging.games.game import Table
from api.service.judging.games.jump_exhibit import JumpExhibit
from api.service.judging.judged import Judged
from api.service.judging.said import Said
from api.service.judging.tap import Tap
from api.service.judging.tapping import tapped_px, taps_px
from referee.dexterity.calls import Measurement
from referee.dexterity.facts import Attempt, Doubt, Flick
from referee.dexterity.jump import MARGIN_STILL_HOLDS
from referee.dexterity.verdict import decide
from referee.refusal import Refusal
from vision.detect.cards.card import scaled
from vision.drawing.replay import Film, sparse_until
from vision.drawing.screen import crop_to
from vision.games.jump.calling import call_jump
from vision.games.jump.measuring import MeasuredJump
from vision.games.jump.pointing import UnclearError, corrected, read_as_lying
from vision.games.jump.privacy import hand_areas_mm, lane_areas_mm
from vision.games.jump.resting import Resting
from vision.games.jump.spotter import LEAD_IN_S, JumpSpotter
from vision.pictures import Picture
from vision.privacy.mask import Mask
from vision.privacy.watched import filmed_mask
from vision.table.change import Change
from vision.table.lane import Lane
from vision.table.scene import read_scene

SAME_DEVIL_MM = 30.0  # two readings' lanes differ by less, and the next card lies twice as far

EVERY_FRAME_S = 0.6  # before a launch: the flick is looked for from then on


class JumpGame:
    def __init__(self, table: Table) -> None:
        tell = table.on_considered
        self.spotter = JumpSpotter(table.tracker, table.hands, tell and (lambda look: tell(Considered(look))))
        self._trusting = table.trusting

    def expect(self, said: Said | None, tapped_on: Change | None) -> None:
        """A jump needs no announcing."""

    def judged(self, thrown: MeasuredJump) -> Judged:
        return judge_filmed(thrown, trusting=self._trusting())

    def call_now(self, said: Said, tapped_on: Change | None) -> tuple[MeasuredJump, Judged]:
        if tapped_on is None:
            raise Refusal("the camera sees no card: aim it at the cards, or enter the jump by hand")
        devil_px, last_px = taps_px(tapped_on.still.pyramid.picture, said.devil_at, said.last_creature_at)
        with _asking_for_taps():
            jump = call_jump(self.spotter, tapped_on, devil_px, last_px)
        return jump, self.judged(jump)

    def why_none(self, *, mostly_dark: bool) -> str:
        spotter = self.spotter
        return coaching.why_no_attempt(
            saw_cards=spotter.tracker.model is not None, was_ready=spotter.was_ready, mostly_dark=mostly_dark
        )

    @staticmethod
    def exhibit_from(stored: Json) -> JumpExhibit:
        return JumpExhibit.from_json(stored)

    @staticmethod
    def build_on(
        judged: Judged, standing: Measurement, earlier: Sequence[JumpExhibit], said: Said, *, trusting: bool
    ) -> Judged | None:
        """The same Devil tells nothing new. Its row was read at the launch, or as the players said."""
        exhibit = judged.exhibit
        assert isinstance(exhibit, JumpExhibit)
        if earlier and said.last_creature_at is None and _has_same_devil(exhibit, earlier[0]):
            newly_filmed = standing.launch_s is None and exhibit.attempt.launch_s is not None
            if earlier[0].attempt.doubt in MARGIN_STILL_HOLDS and not newly_filmed:
                return None
        return replace(_judge(_with_what_was_seen(exhibit, earlier), trusting=trusting), film=judged.film)


def judge_filmed(jump: MeasuredJump, *, trusting: bool) -> Judged:
    """Only a throw that was seen keeps more than the known table sharp: a tap may point at anything."""
    resting, launch_s = jump.resting, jump.attempt.launch_s
    lane_mm = lane_areas_mm(resting.row_mm, resting.devil_mm)
    kept_px, own_px = [], []
    if jump.throw:
        kept_px = [resting.lane.to_px(area) for area in lane_mm]
        own_px = [resting.lane.to_px(area) for area in hand_areas_mm(jump.throw.contact.hands_mm)]
        own_px += [card.corners_px for card in resting.own]
    mask = filmed_mask(resting.scene, jump.footage, jump.frame.time_s, kept_px, own_px)
    # A Devil that was not found may be beside any of the cards.
    others_px = [] if resting.devil else [scaled(card.corners_px, 2) for card in resting.others]
    shown_px = np.concatenate([*map(resting.lane.to_px, lane_mm), *others_px])
    verdict = decide(jump.attempt, trusting=trusting)
    film = None
    if launch_s is not None:
        film = Film(mask.film(sparse_until(launch_s - EVERY_FRAME_S, jump.frames_from(launch_s - LEAD_IN_S))))
    attempt, throw = jump.attempt, jump.throw  # the jump itself holds all of the footage

    @cache
    def exhibit() -> JumpExhibit:
        foul = foul_in(throw, verdict.reason, film) if throw and film else None
        return JumpExhibit(attempt, resting.reframed(*crop_to(mask.still(), shown_px)), foul)

    return Judged(verdict, exhibit, film)


def judge_photo(picture: Picture, devil_at: Tap, last_creature_at: Tap | None, *, trusting: bool) -> Judged:
    """A photo shows neither the hand nor the flight, and its verdict says so."""
    scene = read_scene(picture)
    if scene is None:
        raise Refusal("no whole card shows in the photo")
    [last_px] = taps_px(picture, last_creature_at)
    with _asking_for_taps():
        attempt, resting = read_as_lying(scene, tapped_px(picture, devil_at), last_px)
    mask = Mask(resting.scene, own_px=[card.corners_px for card in resting.own])
    return _judge(JumpExhibit(attempt, replace(resting, picture=mask.still())), trusting=trusting)


def judge_again(earlier: Sequence[JumpExhibit], said: Said, *, trusting: bool) -> Judged:
    """Taps are on the first of those exhibits, which is the one that stands."""
    standing = earlier[0]
    devil_px, last_px = taps_px(standing.resting.picture, said.devil_at, said.last_creature_at)
    with _asking_for_taps():
        attempt, resting = corrected(standing.attempt, standing.resting, devil_px, last_px)
    return _judge(_with_what_was_seen(JumpExhibit(attempt, resting), earlier), trusting=trusting)


def cards_as_they_lie(now: Change) -> JumpExhibit:
    """So that a jump which the players enter can be measured afterwards."""
    scene = now.scene()
    picture = filmed_mask(scene, now.footage, now.time_s).still()
    resting = Resting(picture, Lane.of(scene.plane), [], None, scene.cards)
    return JumpExhibit(Attempt(resting.layout), resting)


def _judge(exhibit: JumpExhibit, *, trusting: bool) -> Judged:
    return Judged(decide(exhibit.attempt, trusting=trusting), lambda: exhibit)


def _with_what_was_seen(exhibit: JumpExhibit, earlier: Sequence[JumpExhibit]) -> JumpExhibit:
    """The launch, and any foul, hold whichever card is named. A flight holds for the card that made it."""
    for before in earlier:
        now, seen = exhibit.attempt, before.attempt
        flight_holds = seen.airborne is False or (now.airborne is None and _has_same_devil(exhibit, before))
        attempt = replace(
            now,
            flick=now.flick if seen.flick is Flick.UNKNOWN else seen.flick,
            airborne=seen.airborne if flight_holds else now.airborne,
            doubt=now.doubt or (seen.doubt if seen.doubt is Doubt.BAD_SETUP else None),
            launch_s=seen.launch_s if now.launch_s is None else now.launch_s,
            rest_s=seen.rest_s if now.rest_s is None else now.rest_s,
        )
        exhibit = JumpExhibit(attempt, exhibit.resting, before.foul or exhibit.foul)
    return exhibit


def _has_same_devil(first: JumpExhibit, second: JumpExhibit) -> bool:
    first_mm, second_mm = first.resting.devil_mm, second.resting.devil_mm
    if first_mm is None or second_mm is None:
        return False
    return bool(np.linalg.norm(first_mm.mean(axis=0) - second_mm.mean(axis=0)) < SAME_DEVIL_MM)


@contextmanager
def _asking_for_taps() -> Iterator[None]:
    try:
        yield
    except UnclearError as error:
        raise TapNeeded(str(error), error.tap) from error
