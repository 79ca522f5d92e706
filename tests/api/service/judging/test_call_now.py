"""No dead end: a real judge is asked for a call, with and without taps."""

import numpy as np
import pytest

from api.service.errors import TapNeeded
from api.service.judging import measuring_again
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from referee.refusal import Refusal
from tests.grading import hand_finder, labelled_clips, remeasure, timed_pictures
from tests.media import CLIPS, picture_at
from vision.video.frame import Frame

NAME = "glove-clears.mp4"
[TRUTH] = dict(labelled_clips(CLIPS))[CLIPS / NAME]["attempts"]
RESTING = picture_at(NAME, TRUTH["rest_s"] + 0.8)
DEVIL_AT = tuple(np.mean(TRUTH["devil_corners_px"], axis=0) / RESTING.shape[1::-1])


def fed(pictures):
    table = TableJudge(hand_finder(), trusting=lambda: False)
    return table, [each for pair in pictures for each in table.feed(Frame.from_picture(*pair))]


def after_an_unseen_jump():
    return fed((number / 10, RESTING) for number in range(10))[0]


def as_tap(card, judged):
    return tuple(card.corners_px.mean(axis=0) / judged.exhibit.resting.picture.shape[1::-1])


def test_a_jump_of_half_a_minute_ago_is_called_again_as_the_same_jump():
    filmed = list(timed_pictures(CLIPS / NAME))
    table, [seen] = fed([*filmed, *((filmed[-1][0] + step / 5, filmed[-1][1]) for step in range(1, 150))])
    for called in (table.call_now(Said()), table.call_now(Said(devil_at=DEVIL_AT))):
        assert (called.identity.key, called.verdict.outcome) == (seen.identity.key, "cleared")
        assert called.verdict.margin_mm == pytest.approx(seen.verdict.margin_mm, abs=1)


def test_without_a_throw_it_asks_for_devil_and_then_measures_the_cards_as_they_lie():
    table = after_an_unseen_jump()
    with pytest.raises(TapNeeded) as asked:
        table.call_now(Said())
    called = table.call_now(Said(devil_at=DEVIL_AT))
    assert (asked.value.tap, called.verdict.reason, called.verdict.creatures) == ("devil", "hand_unseen", 3)
    assert called.verdict.margin_mm == pytest.approx(TRUTH["margin_mm"], abs=3)
    assert table.call_now(Said(devil_at=DEVIL_AT)).identity.key == called.identity.key


def test_a_tap_on_bare_table_asks_for_devil_again():
    with pytest.raises(TapNeeded, match="no card lies there"):
        after_an_unseen_jump().call_now(Said(devil_at=(0.5, 0.97)))


def test_with_no_card_in_view_no_tap_can_help():
    table, _ = fed([(0, np.full_like(RESTING, 120))])
    with pytest.raises(Refusal, match="sees no card") as refused:
        table.call_now(Said())
    assert not isinstance(refused.value, TapNeeded) and table.scene() is None


def test_a_jump_that_the_players_entered_can_be_measured_afterwards():
    verdict = remeasure(after_an_unseen_jump().scene(), DEVIL_AT, None, trusting=False).verdict
    assert verdict.creatures == 3 and verdict.margin_mm == pytest.approx(TRUTH["margin_mm"], abs=3)


def test_a_wrong_tap_and_then_the_right_one_lose_neither_a_flight_nor_a_foul():
    for name, airborne in ((NAME, True), ("slide.mp4", False)):
        _, [seen] = fed(timed_pictures(CLIPS / name))
        resting = seen.exhibit.resting
        wrong = resting.row[-1] if airborne else resting.others[0]
        other = measuring_again.remeasure([seen.scene()], Said(devil_at=as_tap(wrong, seen)), trusting=False)
        said = Said(devil_at=as_tap(resting.devil, seen))
        back = measuring_again.remeasure([other.scene(), seen.scene()], said, trusting=False)
        assert (back.verdict.airborne, back.verdict.reason) == (airborne, seen.verdict.reason)


def test_another_devil_is_measured_and_the_first_one_can_be_had_back():
    _, [seen] = fed(timed_pictures(CLIPS / NAME))
    for creature in seen.exhibit.resting.row:
        other = remeasure(seen.scene(), as_tap(creature, seen), None, trusting=False)
        back = remeasure(
            other.scene(), as_tap(seen.exhibit.resting.devil, seen), None, trusting=False
        ).verdict
        assert (back.creatures, back.margin_mm) == (3, pytest.approx(seen.verdict.margin_mm, abs=0.1))
    assert (other.verdict.creatures, other.verdict.airborne) == (2, None)
