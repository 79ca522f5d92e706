import pytest

from api.service.judging.recordings import judge_recording
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from fixtures.generator.flips import FlipKind
from referee.dexterity.thrown_cards import Flipped
from tests import throw_films
from tests.generated_flips import film_flip, grade
from tests.grading import hand_finder, judge_pictures, timed_pictures
from tests.media import clip, stalled
from vision.video.recording import Recording

SEED = 700


def verdicts(timed_pictures):
    return [judged.verdict for judged in judge_pictures(timed_pictures, Flipped.ORB)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "kind"), [(15, "pushed"), (27, "low"), (6, "flat"), (7, "laid"), (21, "hit")]
)
def test_a_generated_flip_gets_the_right_call(number, kind):
    film = film_flip(number, FlipKind(kind), SEED)
    flips = [verdict.to_json() for verdict in verdicts(film.frames())]
    assert grade(kind, film.truth, flips) == "right"
    for flip in flips:
        assert flip["closest"]["gap_mm"] == pytest.approx(film.truth["closest_call_mm"], abs=1.5)


def test_a_turn_cannot_be_ruled_out_across_lost_frames():
    film = film_flip(6, FlipKind.FLAT, SEED)
    [verdict] = verdicts(pair for pair in film.frames() if not 0.1 < pair[0] - film.truth["launch_s"] < 0.2)
    assert (verdict.outcome, verdict.turned_over) == ("hit", None)


def test_a_jump_is_no_flip():
    assert verdicts(clip("glove-clears.mp4")) == []


def test_a_flip_in_slow_motion_gets_the_same_call():
    slowed = (
        (4 * time_s + step / 30, picture) for time_s, picture in clip("orb-flip.mp4") for step in range(4)
    )
    [slow] = verdicts(slowed)
    assert (slow.outcome, len(slow.touched)) == ("hit", 2)
    assert slow.launch_s == pytest.approx(4 * 1.428, abs=0.5)


def test_a_flip_during_which_the_camera_stalls_is_called_or_asked_about():
    [verdict] = verdicts(stalled(clip("orb-flip.mp4"), 1.5, 0.45))
    assert (verdict.outcome, len(verdict.touched)) == ("hit", 2)


@pytest.mark.slow
def test_a_hand_that_hangs_in_a_stalled_picture_does_not_hide_the_flip(tmp_path):
    path, entry = throw_films.kept(tmp_path, "flip", 87, 74000)
    [verdict] = verdicts(timed_pictures(path))
    assert verdict.outcome == entry["flip"]["outcome"]


@pytest.mark.slow
def test_a_flip_that_covers_permanents_is_seen_and_a_mats_zone_is_not_among_them():
    film = film_flip(36, FlipKind.SEVERAL, 6000)
    [verdict] = verdicts(film.frames())
    assert len(verdict.to_json()["touched"]) == len(film.truth["touched_px"])


@pytest.mark.slow
@pytest.mark.parametrize("film", [(180, 78000), (113, 87000)])
def test_an_outlined_zone_on_busy_art_is_not_counted_as_a_touched_card(film, tmp_path):
    path, entry = throw_films.kept(tmp_path, "flip", *film)
    [verdict] = verdicts(timed_pictures(path))
    assert len(verdict.to_json()["touched"]) == len(entry["flip"]["touched_px"])


@pytest.mark.slow
def test_two_strips_of_a_fan_that_pass_for_one_card_leave_the_list_open(tmp_path):
    path, entry = throw_films.kept(tmp_path, "flip", 176, 79000)
    flips = [verdict.to_json() for verdict in verdicts(timed_pictures(path))]
    assert grade("hit", entry["flip"], flips) in ("right", "no call")
    assert [flip["outcome"] for flip in flips] == ["hit"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "film",
    [("flip", 202, 54000), ("again", 27, 63000)],
    ids=["a card that the Orb knocks", "the Orb itself, where it lay before it was picked up"],
)
def test_no_other_card_is_confused_with_the_orb(film, tmp_path):
    path, entry = throw_films.kept(tmp_path, *film)
    flips = [verdict.to_json() for verdict in verdicts(timed_pictures(path))]
    assert grade(entry["kind"].split("+")[0], entry["flip"], flips) == "right"


@pytest.mark.slow
def test_a_card_that_a_hand_lowers_slowly_is_not_called_as_a_fall_in_slow_motion(tmp_path):
    path, _ = throw_films.kept(tmp_path, "flip", 205, 80000)
    assert all(judged.in_doubt for judged in judge_pictures(timed_pictures(path), Flipped.ORB))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "seed", "launch_s"),
    [(134, 83000, 21.9), (77, 84000, 22.0), (120, 86000, 16.2), (157, 89000, 21.1)],
    ids=[
        "a brisk carry",
        "fingers on a fan",
        "a land that is tapped at the picture's border",
        "a hand of the table's colour on a card",
    ],
)
def test_what_a_hand_does_while_a_flip_is_awaited_is_not_called(tmp_path, number, seed, launch_s):
    path, _ = throw_films.kept(tmp_path, "game", number, seed)
    table = TableJudge(hand_finder(), trusting=lambda: False)
    table.expect(Said(Flipped.ORB))
    with Recording(path) as recording:
        found = [each for frame in recording for each in table.feed(frame)]
    called_s = [each.verdict.launch_s for each in found if not each.in_doubt]
    assert pytest.approx(launch_s, abs=1) not in called_s


@pytest.mark.slow
def test_a_flat_fall_that_merges_with_its_shadow_is_not_said_to_turn_over(tmp_path):
    path, entry = throw_films.kept(tmp_path, "flip", 61, 85000)
    found = []
    judge_recording(path, hand_finder(), Flipped.ORB, on_judged=found.append)
    [flip] = found
    assert entry["flip"]["turns"] == 0 and not flip.verdict.turned_over


@pytest.mark.slow
def test_a_card_that_is_lifted_from_a_bare_table_is_no_move_of_the_camera(tmp_path):
    path, entry = throw_films.kept(tmp_path, "again", 33, 73000)
    [verdict] = verdicts(timed_pictures(path))
    assert verdict.launch_s == pytest.approx(entry["flip"]["launch_s"], abs=0.2)


@pytest.mark.slow
def test_thinned_footage_before_a_flip_does_not_pass_for_slow_motion(tmp_path):
    path, entry = throw_films.kept(tmp_path, "flip", 124, 88000)
    [flip] = verdicts(timed_pictures(path))
    assert flip.launch_s == pytest.approx(entry["flip"]["launch_s"], abs=0.2)
