import json

import numpy as np
import pytest

from fixtures.generator.camera import Camera
from fixtures.generator.film import SIZE_PX
from fixtures.generator.shake import Sway
from fixtures.generator.token_play import NO_FOLDS, SPOTS_MM, Deed, TokenPlay
from fixtures.generator.tokens import Folding, folded_token
from tests.generated import stock
from tests.media import CLIPS, clip, picture_at, still
from tests.tables import CAMERA, empty_table, lay
from tests.token_films import filmed
from tests.token_grading import follow_film, lies_at
from vision.games.folds.follower import Following, Tokens
from vision.table.tracker import TableTracker
from vision.video.frame import Frame

pytestmark = pytest.mark.slow

TRUTH = json.loads((CLIPS / "fold.json").read_text("utf-8"))
[FOLD] = TRUTH["deeds"]
BARE_TABLE_PX, UNDER_THE_ARM_PX = (1130, 330), (860, 438)
SEED = 100


class Table:
    """The clip's token is pointed at as soon as the cards have been found."""

    def __init__(self, at_px=TRUTH["at_px"], folds=0):
        self.tracker, self._pointing, self._clock_s = TableTracker(), (np.array(at_px), folds), 0.0
        self.tokens = Tokens(self.tracker)

    @property
    def token(self):
        return self.tokens.followed["token"]

    def see(self, pictures):
        start_s = self._clock_s
        for time_s, picture in pictures:
            self._clock_s = start_s + time_s + 0.1
            self.tracker.watch(self.tracker.footage.add(Frame.from_picture(self._clock_s, picture)))
            if not self.tokens.followed and (now := self.tracker.now()):
                assert self.tokens.follow("token", now, *self._pointing)
            self.tokens.look(self._clock_s)
        return self


def film(folds, deeds, px_per_mm=2.2):
    rng = np.random.default_rng([SEED, folds])
    camera = Camera(SIZE_PX, px_per_mm, 20, 5, 60, tuple(SPOTS_MM.mean(axis=0)))
    return filmed(SEED, rng, TokenPlay(stock(SEED), rng, 60, folds, deeds, 0), camera, folds, 0.125)


def test_the_sample_fold_is_noticed_soon_after_it_is_laid_down():
    outcome = follow_film(TRUTH, clip("fold.mp4"))
    assert not outcome.invented and 0 < outcome.noticed[0]["after_s"] < 1.5


def test_a_camera_in_someones_hand_sees_it_too():
    sway = Sway(np.random.default_rng(SEED))
    pictures = ((time_s, sway.swayed(picture, time_s)) for time_s, picture in clip("fold.mp4"))
    assert Table().see(pictures).token.folds == 1


def test_no_other_handling_is_a_fold():
    outcome = follow_film(*film(2, NO_FOLDS))
    assert not outcome.invented and len(outcome.kept_up) == len(NO_FOLDS), outcome


def test_a_flat_token_is_told_from_the_card_that_takes_its_place():
    outcome = follow_film(*film(0, [Deed.SWAPPED, Deed.TAPPED]))
    assert not outcome.invented and len(outcome.kept_up) == 2, outcome


def test_it_goes_past_four_folds():
    outcome = follow_film(*film(3, [Deed.FOLDED_AWAY, Deed.FOLDED_IN_PLACE]))
    assert [each["folds"] for each in outcome.noticed] == [4, 5] and not outcome.invented


def test_it_says_when_the_next_fold_would_be_too_small_to_see():
    outcome = follow_film(*film(4, [Deed.FOLDED_IN_PLACE], px_per_mm=1.1))
    assert len(outcome.too_small) == 1 and not outcome.noticed


def test_a_fold_that_the_players_denied_is_not_noticed_again_when_it_is_moved():
    truth, frames = film(1, [Deed.FOLDED_IN_PLACE, Deed.MOVED])
    truth["deeds"][0]["folds"] = 1
    outcome = follow_film(truth, frames)
    assert (len(outcome.noticed), len(outcome.kept_up), outcome.invented) == (1, 1, [])


def test_a_fold_that_is_recorded_first_and_made_afterwards_counts_once():
    table = Table().see(clip("fold.mp4", 0, 1))
    table.token.recount(1)
    assert table.token.folds == 0
    assert table.see(clip("fold.mp4", 1)).token.folds == 1


def test_a_second_token_that_the_arm_hides_meanwhile_is_not_folded_too():
    table = Table().see(clip("fold.mp4", 0, 1))
    assert table.tokens.follow("other", table.tracker.now(), np.array(UNDER_THE_ARM_PX), 0)
    other = table.see(clip("fold.mp4", 1)).tokens.followed["other"]
    assert (table.token.folds, other.folds) == (1, 0) and lies_at(other, UNDER_THE_ARM_PX)


def test_it_says_when_the_token_has_long_been_hidden_and_still_sees_its_fold():
    x, y = np.int32(TRUTH["at_px"])
    under_a_napkin = picture_at("fold.mp4", 1)
    under_a_napkin[y - 75 : y + 75, x - 75 : x + 75] = 200
    table = Table().see(clip("fold.mp4", 0, 1)).see(still(under_a_napkin, 23, fps=2))
    assert table.token.state is Following.OUT_OF_SIGHT
    table.see(clip("fold.mp4", 1))
    assert (table.token.state, table.token.folds) == (Following.IN_SIGHT, 1)


def test_it_is_lost_when_the_camera_shows_another_table():
    table = Table().see(clip("fold.mp4", 0, 1)).see(still(picture_at("mid-game.mp4", 0), 20, fps=10))
    assert (table.token.state, table.token.folds) == (Following.LOST, 0)


def test_a_thumb_may_miss_a_folded_token_but_bare_table_is_no_token():
    folded = picture_at("fold.mp4", FOLD["to_s"] + 1.5)
    table = Table(np.add(FOLD["at_px"], (55, 0)), folds=1).see(still(folded, 2))
    assert lies_at(table.token, FOLD["at_px"])
    assert not table.tokens.follow("other", table.tracker.now(), np.array(BARE_TABLE_PX), 1)


def test_with_no_token_the_table_is_not_even_looked_at():
    assert Tokens(tracker=None).look(0.0) is None


@pytest.mark.parametrize(("folds", "state"), [(2, Following.IN_SIGHT), (3, Following.UNSURE)])
def test_it_says_that_it_is_unsure_after_two_folds_at_once(folds, state):
    def lying(folding):
        canvas, rng = empty_table(), np.random.default_rng(2)
        lay(canvas, [((0, 80), 0), ((0, 200), 0)])
        if folding:
            folded_token(canvas, rng, stock(500).card(rng, None), folding, np.array([110, 140]))
        return canvas.picture

    table = Table(CAMERA.project(np.array([110.0, 140, 0])), folds=1).see(still(lying(Folding(1, 4)), 5, 5))
    table.see(still(lying(None), 15, 5)).see(still(lying(Folding(folds, 4)), 10, 5))
    assert (table.token.folds, table.token.state) == (2, state)
