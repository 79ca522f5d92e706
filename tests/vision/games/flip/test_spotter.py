import pytest

from fixtures.generator.flips import FlipKind
from referee.dexterity.flip import Flipped
from tests.generated_flips import film_flip, grade
from tests.grading import judge_pictures
from tests.media import clip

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


@pytest.mark.slow
def test_a_card_that_fingertips_lay_on_busy_cards_is_no_flip():
    assert verdicts(film_flip(18, FlipKind.LAID, 6000).frames()) == []


@pytest.mark.slow
def test_a_flip_that_covers_permanents_is_seen_and_a_mats_zone_is_not_among_them():
    film = film_flip(36, FlipKind.SEVERAL, 6000)
    [verdict] = verdicts(film.frames())
    assert len(verdict.to_json()["touched"]) == len(film.truth["touched_px"])
