"""Measuring a jump from a player's taps: on a photo of the resting cards, or on a verdict's evidence."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from api.service.errors import TapNeeded
from api.service.judging.judged import Judged, judge
from api.service.judging.stored_scene import unpack_scene
from api.service.judging.tap import Tap
from referee.refusal import Refusal
from vision.games.jump.pointing import UnclearError, corrected, read_as_lying
from vision.pictures import Picture, Pixels
from vision.privacy.mask import Mask
from vision.table.scene import read_scene


def judge_photo(picture: Picture, devil_at: Tap, last_creature_at: Tap | None, *, trusting: bool) -> Judged:
    """A photo shows neither the hand nor the flight, and its verdict says so."""
    scene = read_scene(picture)
    if scene is None:
        raise Refusal("no whole card shows in the photo")
    [last_px] = taps_px(picture, last_creature_at)
    with asking_for_taps():
        attempt, resting = read_as_lying(scene, tapped_px(picture, devil_at), last_px)
    mask = Mask.of(resting.scene, own_px=[card.corners_px for card in resting.own])
    return judge(attempt, replace(resting, picture=mask.still()), trusting=trusting)


def remeasure(scene: bytes, devil_at: Tap | None, last_creature_at: Tap | None, *, trusting: bool) -> Judged:
    stored = unpack_scene(scene)
    devil_px, last_px = taps_px(stored.resting.picture, devil_at, last_creature_at)
    with asking_for_taps():
        attempt, resting = corrected(stored.attempt, stored.resting, devil_px, last_px)
    return judge(attempt, resting, stored.foul, trusting=trusting)


def tapped_px(picture: Picture, at: Tap) -> Pixels:
    return np.asarray(np.array(at) * picture.shape[1::-1] - 0.5)


def taps_px(picture: Picture, *taps: Tap | None) -> list[Pixels | None]:
    return [None if at is None else tapped_px(picture, at) for at in taps]


@contextmanager
def asking_for_taps() -> Iterator[None]:
    try:
        yield
    except UnclearError as error:
        raise TapNeeded(str(error), error.tap) from error
