"""What is measured of the cards that do not go by their rest alone."""

import cv2
import numpy as np
import pytest

from fixtures.generator.cards import Sleeve
from fixtures.generator.flip_film import FlipTrait
from fixtures.generator.flips import FlipKind, gap_mm
from referee.dexterity.thrown_cards import Flipped
from tests import throw_films
from tests.generated import stock
from tests.generated_flips import SEED, film_flip
from tests.grading import judge_pictures, timed_pictures
from vision.games.trapeze import CARD_PX, is_face_up

SLEEVES = [
    None,
    *(Sleeve((66.0, 91.0), colour) for colour in (None, (20, 20, 20), (240, 240, 240), (30, 60, 120))),
]


def test_no_side_is_taken_for_the_other_in_any_sleeve_and_most_are_told():
    rng, told = np.random.default_rng(1), []
    for card in (stock(SEED).card(rng, sleeve) for sleeve in SLEEVES * 6):
        for side, is_face in ((card.front, True), (card.back, False)):
            answer = is_face_up(cv2.resize(side[..., :3], CARD_PX.tolist(), interpolation=cv2.INTER_AREA))
            assert answer in (is_face, None)
            told.append(answer is not None)
    assert np.mean(told) > 0.8


def _skids_right_over_one(script):
    return any(gap_mm(script.orb, script.fall.skidding(0.2), each) < -20 for each in script.permanents)


@pytest.mark.slow
def test_the_mantis_touches_what_it_skids_over_and_a_dart_does_not():
    films = (film_flip(number, FlipKind.MISS, traits=[FlipTrait.FROM_AFAR]) for number in range(99))
    film = next(each for each in films if _skids_right_over_one(each.script))
    frames, want = [(time_s, picture.copy()) for time_s, picture in film.frames()], film.truth
    [mantis], [dart] = (judge_pictures(frames, card) for card in (Flipped.MANTIS, Flipped.DART))
    assert (mantis.verdict.outcome, dart.verdict.touched, mantis.in_doubt) == ("hit", [], False)
    middles_px = [np.mean(card.corners, axis=0) for card in mantis.verdict.touched]
    assert all(np.linalg.norm(each - want["met_px"], axis=1).min() < 10 for each in middles_px)
    assert {card.met for card in mantis.verdict.touched} == {"skidded"}


@pytest.mark.slow
def test_a_skid_over_a_card_is_no_miss_when_the_slow_motion_is_misjudged(tmp_path):
    path, entry = throw_films.kept(tmp_path, "dart", 73, 51000)
    [mantis] = judge_pictures(timed_pictures(path), Flipped.MANTIS)
    assert entry["flip"]["met_px"] and mantis.verdict.outcome in ("hit", "undecided")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "traits", "turned"), [(FlipKind.MISS, [], True), (FlipKind.FLAT, [FlipTrait.HALF_TURN], None)]
)
def test_a_whole_turn_is_confirmed_and_half_of_one_is_not(kind, traits, turned):
    film = film_flip(3, kind, traits=traits)
    [flip] = judge_pictures(((time_s, picture.copy()) for time_s, picture in film.frames()), Flipped.TRAPEZE)
    assert flip.verdict.turned_over is turned and flip.verdict.face_up in (film.truth["face_up"], None)


@pytest.mark.slow
def test_a_flat_fall_across_other_colours_is_not_taken_for_a_turn():
    film = throw_films.shown(100, 33000)[0]
    [flip] = judge_pictures(((time_s, picture.copy()) for time_s, picture in film.frames()), Flipped.ORB)
    assert film.truth["turns"] == 0 and not flip.verdict.turned_over


@pytest.mark.slow
def test_a_flip_onto_a_bare_table_is_seen_though_the_held_card_was_found_first():
    film = throw_films.tumbler(60, 32000)[0]
    [flip] = judge_pictures(((time_s, picture.copy()) for time_s, picture in film.frames()), Flipped.TRAPEZE)
    assert not film.script.permanents and flip.verdict.face_up == film.truth["face_up"]
