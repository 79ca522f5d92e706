"""The whole pipeline, on the sample clips and on generated jumps."""

import cv2
import numpy as np
import pytest

from api.service.judging.recordings import judge_recording
from api.service.judging.table_judge import TableJudge
from fixtures.generator.hand import GLOVES, SKINS
from fixtures.generator.jumps import Kind
from tests import changes, generated
from tests.grading import FIXTURES, Tally, calls_and_questions, hand_finder, judge_pictures, labelled_clips
from tests.media import CLIPS, clip, picture_at
from vision.video.frame import Frame

LABELLED = {
    path: entry for truth in FIXTURES.glob("*/truth.json") for path, entry in labelled_clips(truth.parent)
}
FAULTS = ("wrong", "miscounted", "unseen", "phantom")
CLEARS = CLIPS / "glove-clears.mp4"


def test_the_sample_clips_are_all_there():
    assert len([path for path in LABELLED if path.parent == CLIPS and path.exists()]) == 11


@pytest.mark.parametrize("path", LABELLED, ids=lambda path: path.stem)
def test_each_labelled_clip_gets_its_call(path):
    judged, tally = [], Tally()
    report = judge_recording(path, hand_finder(), on_judged=judged.append)
    assert tally.add(LABELLED[path]["attempts"], *calls_and_questions(judged)) == []
    assert report.hint == (None if judged else "Devil lay ready, and was not flicked")
    for margin_mm, error_mm, _ in tally.margins:
        assert abs(error_mm) < (1.5 if abs(margin_mm) < 30 else 5)


@pytest.mark.slow
@pytest.mark.parametrize("change", changes.CHANGES, ids=lambda change: change.__name__)
@pytest.mark.parametrize("name", ["glove-clears.mp4", "slide.mp4"])
def test_another_way_of_filming_never_flips_the_call(name, change):
    attempts, tally = LABELLED[CLIPS / name]["attempts"], Tally()
    judged = judge_pictures(change(changes.Shot(CLIPS / name, attempts[0])))
    misses = tally.add(attempts, [each.verdict for each in judged])
    assert not any(tally.counts[fault] for fault in FAULTS), misses
    assert tally.counts["right"] or change in (
        changes.fingers_only,
        changes.edge_out_of_picture,
        changes.heavily_compressed,
    ), misses


@pytest.mark.slow
def test_generated_jumps_of_every_kind_get_no_wrong_call():
    tally, misses = Tally(), []
    for number, kind in enumerate(Kind):
        if kind is Kind.LAYING_OUT:  # it lasts a minute
            continue
        truth, frames, _ = generated.film_jump(number, kind, seed=500)
        misses += tally.add(truth, *calls_and_questions(judge_pictures(frames)))
    assert not any(tally.counts[fault] for fault in FAULTS), misses
    assert tally.counts["right"] >= 12, misses


TRAPS = {
    "a blurred slide": (3000, 93, Kind.SLIDE, "illegal"),
    "a slide into a lamp's shadow": (5, 84, Kind.SLIDE, "undecided"),
    "a pen seen end on": (3000, 113, Kind.PEN, "undecided"),
    "a floor's joint beside the table's edge": (3000, 157, Kind.CLOSE, "cleared"),
    "a knocked creature under Devil": (3000, 107, Kind.KNOCKED, "failed"),
    "a plain back in a lamp's shadow": (3000, 100, Kind.CLEAR, "cleared"),
    "a dim print that the bare table resembles": (3000, 143, Kind.SAIL, "cleared"),
    "a bump while Devil is in the air": (4000, 88, Kind.BUMPED, "cleared"),
    "grain that crosses the table's edge": (3600, 180, Kind.CLEAR, "cleared"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "number", "kind", "outcome"), TRAPS.values(), ids=TRAPS)
def test_a_misleading_picture_gets_the_right_call_or_none(seed, number, kind, outcome):
    [truth], [verdict], _ = generated.judge_jump(number, kind, seed)
    assert verdict.outcome in (outcome, truth["outcome"])
    assert abs(verdict.margin_mm - truth["margin_mm"]) < 1.5 * verdict.uncertainty_mm


@pytest.mark.slow
def test_a_devil_that_a_black_glove_carries_over_a_black_mat_is_no_attempt():
    assert generated.judge_jump(16, Kind.CARRIED, 9000)[1] == []


@pytest.mark.slow
def test_the_colour_of_skin_or_glove_does_not_change_the_call():
    looks = [(SKINS[0], None), (SKINS[-1], None), (SKINS[2], GLOVES[0]), (SKINS[2], GLOVES[1])]
    runs = [generated.judge_jump(0, Kind.CLEAR, seed=500, skin=skin, glove=glove) for skin, glove in looks]
    assert [[verdict.outcome for verdict in verdicts] for _, verdicts, _ in runs] == [
        [runs[0][0][0]["outcome"]]
    ] * 4


def test_a_recording_that_ends_in_mid_air_is_left_to_the_players():
    [judged] = judge_pictures(clip(CLEARS.name, end_s=2.65))
    assert (judged.verdict.outcome, judged.verdict.reason, judged.verdict.rest_s) == (
        "undecided",
        "rest_unseen",
        None,
    )


def watching(picture):
    table, frame = TableJudge(hand_finder(), trusting=lambda: False), Frame.from_picture(0, picture)
    table.feed(frame)
    return table, frame


@pytest.mark.parametrize(
    ("time_s", "light", "hint"),
    [(0, 1, "Ready: 3 creatures"), (4.4, 1, "Watching"), (4.4, 0.1, "Too dark")],
)
def test_the_hint_says_what_to_do(time_s, light, hint):
    table, _ = watching(cv2.convertScaleAbs(picture_at(CLEARS.name, time_s), alpha=light))
    assert table.hint.startswith(hint)


@pytest.mark.slow
@pytest.mark.parametrize("frame_s", [1 / 30, 2.0])
@pytest.mark.parametrize("cut_to", ["black", "another table", "another size", "one pixel", "noise"])
def test_a_cut_to_another_picture_is_no_jump(cut_to, frame_s):
    ready = picture_at(CLEARS.name, 0)
    later = {
        "black": np.zeros_like(ready),
        "another table": picture_at("slide.mp4", 4),
        "another size": ready[:300, :500],
        "one pixel": ready[:1, :1],
        "noise": np.random.default_rng(0).integers(0, 256, ready.shape, np.uint8),
    }[cut_to]
    assert judge_pictures((number * frame_s, ready if number < 10 else later) for number in range(70)) == []
