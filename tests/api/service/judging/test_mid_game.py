"""Jumps in the middle of a game, and a game without one."""

import numpy as np
import pytest

from api.service.judging.recordings import judge_recording
from api.service.judging.table_judge import TableJudge
from fixtures.generator.jumps import Kind
from fixtures.generator.traits import Trait
from tests import generated, throw_films
from tests.grading import (
    Tally,
    calls_and_questions,
    hand_finder,
    judge_pictures,
    labelled_clips,
    timed_pictures,
)
from tests.media import CLIPS, clip, encode, picture_at, stalled
from tests.throw_films import QUICK_H264
from vision.video.frame import Frame

pytestmark = pytest.mark.slow

MID_GAME = CLIPS / "mid-game.mp4"
[TRUTH] = dict(labelled_clips(CLIPS))[MID_GAME]["attempts"]


# Those that go together share a film.
TRAITS = [
    (Trait.BATTLEFIELD, Trait.MAT_NEAR_EDGE, Trait.HELD, Trait.ROW_GAPS, Trait.GRABBED),
    (Trait.TORSO, Trait.NUDGED, Trait.FACE_DOWN, Trait.ROW_CROOKED, Trait.HANDHELD),
    (Trait.LATE_START, Trait.ROW_OVERLAPS, Trait.OTHER_PLAYER, Trait.BOUNCE),
    (Trait.CHASE, Trait.LAND_TAPPED, Trait.ROW_TAPPED),
    (Trait.FLUTTER, Trait.SKID, Trait.PICKED_UP, Trait.SIDE_CAMERA),
    (Trait.TWICE, Trait.LOBBED),
    (Trait.COVERED,),
    (Trait.START_OUTSIDE,),
    (Trait.MID_FLIGHT,),
    (Trait.DROPPED_FRAMES,),
]


def test_the_films_show_every_trait():
    assert {trait for traits in TRAITS for trait in traits} == set(Trait)


@pytest.mark.parametrize("traits", TRAITS, ids="+".join)
def test_a_jump_is_called_whatever_is_untidy_about_it(traits):
    """Undecided is right only where the film hides the flick."""
    truth, calls, _ = generated.judge_jump(TRAITS.index(traits), Kind.CLEAR, seed=500, traits=traits)
    tally = Tally()
    assert tally.add(truth, calls) == []
    assert all(abs(error_mm) < 2 * bound_mm for _, error_mm, bound_mm in tally.margins)


MISLEADING = {
    "Devil in the air in the first frame is no creature": (5000, 99, Kind.CLOSE),
    "half of Devil at the picture's border is no creature": (5000, 95, Kind.CLOSE),
    "a landing half under a hand, after a flight that was not filmed": (6000, 49, Kind.HAND_OVER),
    "the bare start passes for a tapped creature": (7000, 89, Kind.TAPPED_LAND),
}


@pytest.mark.parametrize(("seed", "number", "kind"), MISLEADING.values(), ids=MISLEADING)
def test_a_misleading_game_gets_the_true_margin_over_the_whole_row(seed, number, kind):
    [truth], frames, _ = generated.film_jump(number, kind, seed, midgame=True)
    [verdict] = (judged.verdict for judged in judge_pictures(frames))
    assert verdict.creatures == truth["creatures"] and verdict.outcome in (truth["outcome"], "undecided")
    assert verdict.margin_mm == pytest.approx(truth["margin_mm"], abs=2 * verdict.uncertainty_mm)


@pytest.mark.parametrize(
    "number",
    [
        pytest.param(182, id="dropped frames leave only the launch and the skid"),
        pytest.param(40, id="the rim of Devil's place looks as it did before"),
        pytest.param(183, id="on a bare table, nearly every mark lies on a hand or on two cards"),
    ],
)
def test_a_jump_that_is_easily_lost_gets_the_right_call(number, tmp_path):
    path, entry = throw_films.kept(tmp_path, "jump", number, 90000)
    found = []
    judge_recording(path, hand_finder(), on_judged=found.append)
    assert Tally().add(entry["attempts"], *calls_and_questions(found)) == []


LURES = {
    "a stall hides the flight, and leaves the skid": (239, 35000),
    "a stall leaves Devil hanging just above its start": (59, 75000),
    "a stall holds Devil still in mid-air": (399, 35000),
    "a land is tapped while Devil is slowly in the air": (457, 35000),
    "a plain back slides, and its outline fits as if it flew": (362, 56000),
    "a slide crosses a hard shadow, which squashes its print": (236, 77000),
    "a slanted camera shortens a pen, in a hand that never leaves": (322, 77000),
}


@pytest.mark.parametrize(("number", "seed"), LURES.values(), ids=LURES)
def test_a_wild_jump_is_right_or_left_to_the_players(number, seed, tmp_path):
    path, entry = throw_films.kept(tmp_path, "jump", number, seed)
    [judged], [truth] = judge_pictures(timed_pictures(path)), entry["attempts"]
    assert judged.verdict.outcome in (truth["outcome"], "undecided")


def test_the_mat_beyond_the_row_is_not_counted_as_a_tapped_creature(tmp_path):
    path, entry = throw_films.kept(tmp_path, "jump", 413, 91000)
    [judged], [truth] = judge_pictures(timed_pictures(path)), entry["attempts"]
    assert judged.verdict.outcome == "undecided" or judged.verdict.creatures == truth["creatures"]


def test_a_hand_that_follows_devil_does_not_make_it_a_carried_card(tmp_path):
    path, entry = throw_films.kept(tmp_path, "jump", 245, 55000)
    [judged], [truth] = judge_pictures(timed_pictures(path)), entry["attempts"]
    assert judged.verdict.outcome == truth["outcome"] and not judged.in_doubt


def test_a_jump_that_a_chasing_hand_mostly_hides_is_asked_about(tmp_path):
    path, _ = throw_films.kept(tmp_path, "jump", 495, 77000)
    [judged] = judge_pictures(timed_pictures(path))
    assert judged.in_doubt


def test_an_arms_shadow_on_a_black_mat_is_not_measured_as_devil(tmp_path):
    path, _ = throw_films.kept(tmp_path, "jump", 361, 81000)
    [judged] = judge_pictures(timed_pictures(path))
    assert judged.verdict.outcome != "failed"


def test_a_codecs_noise_on_a_strongly_coloured_floor_is_no_hand(tmp_path):
    [truth], frames, _ = generated.film_jump(54, Kind.BLOWN, 7000)
    [judged] = judge_pictures(timed_pictures(encode(tmp_path / "jump.mp4", frames, options=QUICK_H264)))
    assert judged.verdict.outcome == truth["outcome"]


@pytest.mark.parametrize(
    ("number", "seed"),
    [(104, 76000), (125, 76000), (28, 79000)],
    ids=["snatched from the edge", "tossed over a tapped card", "lifted as the recording ends"],
)
def test_what_only_resembles_a_jump_is_a_question_at_most(number, seed, tmp_path):
    path, _ = throw_films.kept(tmp_path, "game", number, seed)
    found = []
    judge_recording(path, hand_finder(), on_judged=found.append)
    assert [each.verdict.summary for each in found if not each.in_doubt] == []


def test_ordinary_play_is_no_jump_and_is_never_ready():
    frames, reasons, states = generated.film_minute(0, 500, 10)[1], set(), set()
    table = TableJudge(
        hand_finder(), trusting=lambda: False, on_considered=lambda each: reasons.add(each.reason)
    )
    for time_s, picture in frames:
        assert table.feed(Frame.from_picture(time_s, picture)) == []
        states.add(table.state)
    assert table.finish() == [] and states == {"looking"} and reasons


@pytest.mark.parametrize("after_s", [-0.05, 0.2], ids=["before the flick", "in the air"])
def test_a_camera_that_stalls_gives_the_true_margin_or_a_question_with_it(after_s):
    [judged] = judge_pictures(stalled(timed_pictures(MID_GAME), TRUTH["launch_s"] + after_s, 0.45))
    assert judged.verdict.outcome != "failed"
    assert judged.verdict.margin_mm == pytest.approx(TRUTH["margin_mm"], abs=3)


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
