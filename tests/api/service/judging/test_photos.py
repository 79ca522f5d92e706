"""Taps, on a real judge's pictures."""

import json

import cv2
import numpy as np
import pytest

from api.service.judging.games.jump import judge_photo
from api.service.judging.recordings import judge_recording
from referee.refusal import Refusal
from tests.grading import hand_finder, labelled_clips, remeasure
from tests.media import CLIPS, picture_at

TRUTH = {path.name: clip["attempts"] for path, clip in labelled_clips(CLIPS)}


def as_tap(corners_px, picture):
    return tuple(np.mean(corners_px, axis=0) / picture.shape[1::-1])


def judged_clip(name):
    judged = []
    judge_recording(CLIPS / name, hand_finder(), on_judged=judged.append)
    return judged[0]


@pytest.mark.parametrize("name", ["glove-clears.mp4", "close-fail.mp4", "slide.mp4", "pen.mp4"])
def test_a_tap_on_devil_gives_the_margin_with_the_flick_unseen(name):
    [truth] = TRUTH[name]
    picture = picture_at(name, truth["rest_s"] + 0.5)
    verdict = judge_photo(picture, as_tap(truth["devil_corners_px"], picture), None, trusting=False).verdict
    assert (verdict.creatures, verdict.flick) == (truth["creatures"], "unknown")
    assert verdict.margin_mm == pytest.approx(truth["margin_mm"], abs=4)
    assert verdict.reason == ("hand_unseen" if truth["margin_mm"] > 0 else "short")


@pytest.mark.parametrize("mistaken", range(3))
def test_a_creature_that_was_tapped_as_devil_goes_back_in_the_row(mistaken):
    [truth] = TRUTH["glove-clears.mp4"]
    picture = picture_at("glove-clears.mp4", truth["rest_s"] + 0.5)
    devil_at = as_tap(truth["devil_corners_px"], picture)
    right = judge_photo(picture, devil_at, None, trusting=False)
    wrong = judge_photo(
        picture, as_tap(right.exhibit.resting.row[mistaken].corners_px, picture), None, trusting=False
    )
    again = remeasure(wrong.scene(), devil_at, None, trusting=False).verdict
    assert (again.creatures, again.reason) == (3, right.verdict.reason)
    assert again.margin_mm == pytest.approx(right.verdict.margin_mm, abs=0.5)


def test_a_tap_on_bare_table_is_refused():
    with pytest.raises(Refusal, match="no card lies there"):
        judge_photo(picture_at("glove-clears.mp4", 4), (0.5, 0.97), None, trusting=False)


def test_a_stored_scene_is_measured_again_to_the_tapped_creature():
    judged = judged_clip("close-fail.mp4")
    first, last = (
        as_tap(card.corners_px, judged.exhibit.resting.picture)
        for card in (judged.exhibit.resting.row[0], judged.exhibit.resting.row[-1])
    )
    assert remeasure(judged.scene(), None, last, trusting=False).verdict == judged.verdict
    shorter = remeasure(judged.scene(), None, first, trusting=False)
    assert (shorter.verdict.outcome, shorter.verdict.counters) == ("cleared", 1)
    pictures = [cv2.imdecode(np.frombuffer(each.evidence_jpeg(), np.uint8), 1) for each in (judged, shorter)]
    assert pictures[0].shape == pictures[1].shape and (pictures[0] != pictures[1]).any()
    with pytest.raises(Refusal, match="that is Devil"):
        remeasure(
            judged.scene(),
            None,
            as_tap(judged.exhibit.resting.devil.corners_px, judged.exhibit.resting.picture),
            trusting=False,
        )


@pytest.mark.parametrize(
    ("stored", "cause"), [(b"{", "damaged"), (json.dumps({"version": 4}).encode(), "newer")]
)
def test_a_scene_that_cannot_be_read_is_refused(stored, cause):
    with pytest.raises(Refusal, match=cause):
        remeasure(stored, None, (0.5, 0.5), trusting=False)
