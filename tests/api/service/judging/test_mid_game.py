"""Jumps in the middle of a game, and a game without one."""

from itertools import takewhile

import numpy as np
import pytest

from api.service.judging.recordings import judge_recording
from api.service.judging.table_judge import TableJudge
from fixtures.generator.jumps import Kind
from fixtures.generator.traits import Trait
from tests import generated
from tests.benchmarks.kept_films import QUICK_H264
from tests.grading import hand_finder, judge_pictures, labelled_clips, timed_pictures
from tests.media import CLIPS, clip, encode, picture_at
from vision.video.frame import Frame

pytestmark = pytest.mark.slow

MID_GAME = CLIPS / "mid-game.mp4"
[TRUTH] = dict(labelled_clips(CLIPS))[MID_GAME]["attempts"]


@pytest.mark.parametrize("trait", Trait)
def test_a_jump_is_called_whatever_is_untidy_about_it(trait):
    [truth], [verdict], _ = generated.judge_jump(
        list(Trait).index(trait), Kind.CLEAR, seed=500, traits=[trait]
    )
    # From a low camera, or with the start out of sight, the flick itself is rightly left to the players.
    called = verdict.leaning if verdict.reason in ("hand_unseen", "flight_unseen") else verdict.outcome
    assert (called, verdict.creatures) == (truth["outcome"], truth["creatures"])
    assert verdict.margin_mm == pytest.approx(truth["margin_mm"], abs=2 * verdict.uncertainty_mm)


HARD = {
    "Devil in the air in the first frame is no creature": (99, Kind.CLOSE),
    "half of Devil at the picture's border is no creature": (95, Kind.CLOSE),
    "Devil creeps under the finger that steadies it": (83, Kind.OFF_TABLE),
    "a hand hides the landing of a jump whose start is out of sight": (29, Kind.HAND_OVER),
}


@pytest.mark.parametrize(("number", "kind"), HARD.values(), ids=HARD)
def test_several_untidy_things_at_once_still_give_a_verdict_on_the_whole_row(number, kind):
    [truth], [verdict], _ = generated.judge_jump(number, kind, 5000, midgame=True)
    assert verdict.creatures == truth["creatures"] and verdict.outcome in (truth["outcome"], "undecided")


@pytest.mark.parametrize(
    ("number", "midgame"), [(68, False), (49, True)], ids=["first taken for an old card", "flight not filmed"]
)
def test_a_devil_that_lands_half_under_a_hand_is_measured(number, midgame):
    [truth], [verdict], _ = generated.judge_jump(number, Kind.HAND_OVER, 6000, midgame=midgame)
    assert verdict.margin_mm == pytest.approx(truth["margin_mm"], abs=2 * verdict.uncertainty_mm)


MISLEADING = {
    "the bare start passes for a tapped creature": (89, Kind.TAPPED_LAND),
    "a zone on the mat passes for one": (257, Kind.SAIL),
    "a pen is in every frame": (131, Kind.PEN),
    "scraps of cards round an arm pass for Devil": (185, Kind.HAND_OVER),
}


@pytest.mark.parametrize(("number", "kind"), MISLEADING.values(), ids=MISLEADING)
def test_a_misleading_game_gets_the_right_call_or_none(number, kind):
    [truth], [verdict], _ = generated.judge_jump(number, kind, 7000, midgame=True)
    right = (verdict.outcome, verdict.creatures) == (truth["outcome"], truth["creatures"])
    assert right or verdict.outcome == "undecided"


COMPRESSED = {
    "the codec's noise on a strongly coloured floor is no hand": (54, Kind.BLOWN, False),
    "no launch is supposed while Devil is seen to lie still": (179, Kind.SAIL, True),
    "the table's first card, alone, is read the wrong way round": (48, Kind.LAYING_OUT, False),
}


@pytest.mark.parametrize(("number", "kind", "midgame"), COMPRESSED.values(), ids=COMPRESSED)
def test_a_compressed_film_gets_the_right_call_at_the_right_time(number, kind, midgame, tmp_path):
    [truth], frames, _ = generated.film_jump(number, kind, 7000, midgame=midgame)
    [judged] = judge_pictures(timed_pictures(encode(tmp_path / "jump.mp4", frames, options=QUICK_H264)))
    assert judged.verdict.outcome == truth["outcome"]
    assert judged.verdict.launch_s == pytest.approx(truth["launch_s"], abs=0.2)


def test_a_devil_that_is_carried_by_its_end_is_no_attempt():
    assert generated.judge_jump(191, Kind.CARRIED, 6000, midgame=True)[1] == []


@pytest.mark.parametrize(("number", "seed"), [(126, 6000), (204, 8000)], ids=["passing", "resting there"])
def test_an_arm_that_reaches_over_devil_to_lay_the_last_creature_is_no_attempt(number, seed):
    [truth], verdicts, _ = generated.judge_jump(number, Kind.LAYING_OUT, seed)
    assert [verdict.outcome for verdict in verdicts] == [truth["outcome"]]


def test_a_card_snatched_from_the_edge_is_not_the_one_that_is_dropped_seconds_later():
    frames = takewhile(lambda frame: frame[0] < 48, generated.film_minute(8, 8000)[1])
    assert list(judge_pictures(frames)) == []


def test_ordinary_play_is_no_jump_and_is_never_ready():
    frames, reasons, states = generated.film_minute(0, 500, 25)[1], set(), set()
    table = TableJudge(
        hand_finder(), trusting=lambda: False, on_considered=lambda each: reasons.add(each.reason)
    )
    for time_s, picture in frames:
        assert table.feed(Frame.from_picture(time_s, picture)) == []
        states.add(table.state)
    assert table.finish() == [] and states == {"looking"} and reasons


def test_a_stream_that_drops_in_flight_gets_one_undecided_verdict():
    table, judged = TableJudge(hand_finder(), trusting=lambda: False), []
    for start_s, end_s in ((0, TRUTH["launch_s"] + 0.25), (TRUTH["rest_s"] + 0.3, np.inf)):
        for time_s, picture in timed_pictures(MID_GAME):
            if start_s <= time_s <= end_s:
                judged += table.feed(Frame.from_picture(time_s - start_s, picture))
        judged += table.finish()
    assert [(each.verdict.outcome, each.verdict.reason) for each in judged] == [("undecided", "rest_unseen")]


@pytest.mark.parametrize("name", ["mid-game.mp4", "pen.mp4", "slide.mp4", "out-of-view.mp4"])
def test_stored_footage_gets_the_same_call_in_spite_of_its_blur(name, tmp_path):
    first, again = [], []
    judge_recording(CLIPS / name, hand_finder(), on_judged=first.append)
    first[0].write_footage(tmp_path / name)
    judge_recording(tmp_path / name, hand_finder(), on_judged=again.append)
    assert [(each.verdict.reason, each.verdict.creatures) for each in again] == [
        (first[0].verdict.reason, first[0].verdict.creatures)
    ]


def test_one_black_frame_does_not_make_a_recording_dark():
    table = TableJudge(hand_finder(), trusting=lambda: False)
    lit = picture_at("glove-clears.mp4", 4.4)
    for number in range(40):
        table.feed(Frame.from_picture(number / 10, lit if number < 39 else np.zeros_like(lit)))
    assert table.why_none == "no card was seen to be flicked over a row"


def test_a_recording_that_starts_in_mid_flight_has_its_launch_at_zero():
    [judged] = judge_pictures(clip(MID_GAME.name, TRUTH["launch_s"] + 0.1))
    assert (
        judged.verdict.launch_s == pytest.approx(0, abs=0.04)
        and judged.verdict.creatures == TRUTH["creatures"]
    )
    assert "cleared" in (judged.verdict.outcome, judged.verdict.leaning)
