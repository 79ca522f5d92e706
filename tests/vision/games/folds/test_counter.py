import numpy as np
import pytest

from fixtures.generator.folds import Case, fold_still
from fixtures.generator.tokens import Folding
from tests import generated
from vision.detect.cards.patches import Pyramid, side_lengths
from vision.games.folds.counter import Obstacle, count_folds
from vision.games.folds.scale import agreed_plane, whole_cards

SEED = 500


@pytest.mark.slow
def test_tokens_among_whole_cards_are_counted_and_never_wrongly():
    counts = [generated.count_token(number, Case.AMONG_CARDS, SEED) for number in range(16)]
    assert all(got in (want, None) for want, got in counts), counts
    assert sum(got == want for want, got in counts) >= 11, counts


@pytest.mark.slow
@pytest.mark.parametrize("case", [case for case in Case if case is not Case.AMONG_CARDS])
def test_it_cannot_tell_without_a_scale_or_a_fair_token(case):
    assert [generated.count_token(number, case, SEED)[1] for number in range(4)] == [None] * 4


def test_without_a_tap_it_finds_the_folded_card():
    stills = [
        fold_still(generated.stock(SEED), np.random.default_rng(seed), Case.AMONG_CARDS, Folding(2))
        for seed in range(5)
    ]
    counts = [count_folds(still.picture, None).folds for still in stills]
    assert set(counts) <= {2, None} and counts.count(2) >= 3


def test_the_cameras_own_calibration_stands_in_for_a_whole_card():
    among, alone = (
        fold_still(generated.stock(SEED), np.random.default_rng(2), case, Folding(1))
        for case in (Case.AMONG_CARDS, Case.ALONE)
    )
    plane = agreed_plane(Pyramid(among.picture), whole_cards(Pyramid(among.picture)))
    assert count_folds(alone.picture, alone.at_px).obstacle is Obstacle.NO_SCALE
    assert count_folds(alone.picture, alone.at_px, plane).folds == 1


def test_a_card_gives_the_scale_though_a_low_camera_makes_its_long_side_look_short():
    still = fold_still(generated.stock(4000), np.random.default_rng([4000, 429]), Case.AMONG_CARDS)
    [card] = whole_cards(Pyramid(still.picture))
    short_px, long_px = side_lengths(card.corners_px)[:2]
    assert short_px > long_px
    assert count_folds(still.picture, still.at_px).folds == still.folds


MISLEADING = {
    "a zone on the mat is no whole card": (8000, 391, Case.ALONE),
    "a border like the table makes it look smaller": (8000, 344, Case.AMONG_CARDS),
    "a thick strip looks no smaller": (22000, 465, Case.AMONG_CARDS),
}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "number", "case"), MISLEADING.values(), ids=MISLEADING)
def test_a_misleading_picture_is_not_miscounted(seed, number, case):
    want, got = generated.count_token(number, case, seed)
    assert got in (want, None)
