"""Measuring a jump from a player's taps: on a photo of the resting cards, or on a verdict's evidence."""

from dataclasses import replace

import numpy as np

from api.service.judged import Judged, judge
from api.service.pipeline import Tap
from api.service.stored_scene import unpack_scene
from referee.facts import Attempt, Doubt
from referee.refusal import Refusal
from vision.games.jump.pointing import UnclearError, read_photo, with_last_creature
from vision.pictures import Picture, Pixels
from vision.table.scene import read_scene


def judge_photo(picture: Picture, devil_at: Tap, last_creature_at: Tap | None, *, trusting: bool) -> Judged:
    """A photo shows neither the hand nor the flight, and its verdict says so."""
    scene = read_scene(picture)
    if scene is None:
        raise Refusal("no whole card shows in the photo")
    last_px = None if last_creature_at is None else tapped_px(picture, last_creature_at)
    try:
        resting, unclear = read_photo(scene, tapped_px(picture, devil_at), last_px)
    except UnclearError as error:
        raise Refusal(str(error)) from error
    return judge(
        Attempt(resting.layout, doubt=Doubt.ROW_UNCLEAR if unclear else None), resting, trusting=trusting
    )


def remeasure(scene: bytes, last_creature_at: Tap) -> Judged:
    stored = unpack_scene(scene)
    if stored.resting.devil is None:
        raise Refusal("Devil was not seen at rest, so there is nothing to measure: override the call instead")
    try:
        resting = with_last_creature(stored.resting, tapped_px(stored.resting.picture, last_creature_at))
    except UnclearError as error:
        raise Refusal(str(error)) from error
    doubt = None if stored.attempt.doubt is Doubt.ROW_UNCLEAR else stored.attempt.doubt
    return judge(
        replace(stored.attempt, layout=resting.layout, doubt=doubt), resting, trusting=stored.trusting
    )


def tapped_px(picture: Picture, at: Tap) -> Pixels:
    return np.asarray(np.array(at) * picture.shape[1::-1] - 0.5)
