"""The decision, on stored rows of features: no film is rendered."""

import json
from dataclasses import fields, replace

import numpy as np
import pytest

from tests.training import throw_model, throws
from vision.throws.causes import Belief, Cause, Fork, Model, Prior, shipped
from vision.throws.features import Features

ROW = Features(
    crosswise_cards=3,
    askew_share=0,
    printed_cards=3,
    first_gap_mm=4,
    cards_behind=0,
    cards_beside=0,
    game_crosswise_share=0,
    edge_chance=0.98,
    card_at_start=1,
)
SHOT = Features(
    launch_likeness=0.99, leaving_s=0, drawn_back_mm=0, bare_after_s=0.05, shot_frames=3, hand_left_share=0
)
ARC = Features(
    way_s=0.45, missing_s=0.08, filmed_share=1, course_share=0.7, course_frames=4, arm_followed_share=0
)
ALONE = Features(
    flat_s=0.07,
    touched_share=0,
    hidden_share=0,
    crowded_share=0,
    joined_share=0,
    arm_there_share=0,
    origin_likeness=0,
)
HAND_ON_IT = Features(
    flat_s=0.4, escorted_share=0.25, hand_gap_mm=10, touched_share=0.3, hidden_share=0.3, crowded_share=0.3
)
JUMP = ROW | SHOT | ARC | ALONE
FLIP = ALONE | Features(slowness=1, filmed_share=1, fall_frames=6, toss_lead_frames=-3, narrowest_share=0.4)
FLIP |= Features(glimpsed_mm_s=900, off_rest_cards=1.5, withdrawn_cards=0, border_gap_mm=150)


def decision(cause, features, prior=Prior.NONE):
    belief = Belief(cause, features, prior)
    return "call" if belief.is_sure else "ask" if belief.is_possible else "nothing"


def test_a_plain_jump_and_a_plain_flip_are_called():
    assert decision(Cause.FLICKED, JUMP) == decision(Cause.DROPPED, FLIP, Prior.ANNOUNCED) == "call"


def test_a_card_with_no_start_is_no_jump_whatever_the_players_say():
    assert Belief(Cause.FLICKED, FLIP, Prior.CALLED).chance == 0


def test_a_card_that_a_hand_brings_is_no_flip_even_if_it_comes_down_like_one():
    assert (
        decision(Cause.DROPPED, replace(FLIP | HAND_ON_IT, narrowest_share=1), Prior.ANNOUNCED) == "nothing"
    )


def test_a_release_from_a_foot_up_outweighs_a_hand_that_hangs_in_front_of_the_landing():
    hidden = FLIP | Features(touched_share=0.5, crowded_share=0.5, joined_share=0.3, withdrawn_cards=2)
    released = hidden | Features(held_mm=320)
    assert decision(Cause.DROPPED, hidden, Prior.ANNOUNCED) != "call"
    assert decision(Cause.DROPPED, released, Prior.ANNOUNCED) == "call"


def test_a_land_that_is_tapped_during_a_jump_is_not_devil():
    land = JUMP | HAND_ON_IT | Features(origin_likeness=0.8, start_likeness=0.1, other_landings=1)
    assert decision(Cause.FLICKED, land) == "nothing"


def test_a_card_that_surely_flew_off_is_known_at_its_landing_though_a_hand_follows_it():
    chased = JUMP | Features(hand_gap_mm=0, crowded_share=0.3, joined_share=0.25, escorted_share=0.2)
    flown = chased | Features(flew_off_chance=0.98, start_likeness=0.95)
    assert decision(Cause.FLICKED, chased) != "call" == decision(Cause.FLICKED, flown)
    another = Features(start_likeness=0.1, origin_likeness=0.9, other_landings=1)
    assert decision(Cause.FLICKED, flown | another) != "call"
    hidden = flown | Features(launch_likeness=0.2)
    assert shipped().log_odds(Fork.ITS_OWN, hidden) < shipped().log_odds(Fork.ITS_OWN, flown) - 0.5


def test_a_card_that_only_passed_the_start_is_less_likely_a_jump():
    passing, lying = (Belief(Cause.FLICKED, JUMP | Features(lain_s=lain_s)) for lain_s in (0, 0.6))
    assert passing.chance < lying.chance


def test_a_flip_whose_fall_was_not_filmed_is_at_least_asked_about():
    unfilmed = ALONE | Features(slowness=1, filmed_share=0.1)
    assert decision(Cause.DROPPED, unfilmed, Prior.ANNOUNCED) != "nothing"


def test_the_chances_of_the_causes_add_up_and_the_players_word_raises_one():
    unsaid, said = (Belief(Cause.FLICKED, JUMP | HAND_ON_IT, each) for each in (Prior.NONE, Prior.CALLED))
    assert sum(unsaid.chances.values()) == pytest.approx(1) == sum(said.chances.values())
    assert unsaid.chance < said.chance


@pytest.mark.parametrize("fork", Fork)
def test_each_term_keeps_the_sign_that_physics_gives_it(fork):
    curves = shipped().stored["forks"][fork]["curves"]
    for name, sign in throw_model.signs_at(fork).items():
        assert (sign * np.diff(curves[name]["adds"]) >= 0).all(), name


def test_every_feature_is_weighed_somewhere():
    weighed = {name for fork in Fork for name in shipped().stored["forks"][fork]["curves"]}
    assert weighed | {"flew_off_chance"} == {each.name for each in fields(Features)}


@pytest.mark.parametrize("cause", [Cause.FLICKED, Cause.DROPPED])
def test_on_the_stored_rows_throws_are_called_and_little_else_is(cause):
    chances = throw_model.best_chances(throws.load_rows(), shipped())
    true, false = (
        np.array([each for key, each in chances.items() if key[2:] == (cause, was)]) for was in (True, False)
    )
    limits = shipped().stored["thresholds"][cause]
    assert len(true) > 350 and len(false) > 400
    assert (false >= limits["call"]).mean() < throw_model.FALSE_CALL_SHARES[cause]
    assert (false >= limits["ask"]).mean() < 0.1
    assert (true >= limits["call"]).mean() > 0.85 and (true < limits["ask"]).mean() < 0.03


@pytest.mark.slow
def test_a_refit_learns_from_the_players_answers(tmp_path, monkeypatch):
    clip = {"file": None, "kind_of_call": "flip", "thrown": False, "features": FLIP.to_json()}
    for number in range(12):
        (tmp_path / f"{number}.truth.json").write_text(json.dumps({"version": 1, "clips": [clip]}))
    monkeypatch.setattr(throw_model, "FOLDS", 2)
    monkeypatch.setattr("sys.argv", ["throws", "--cases", str(tmp_path), "--out", str(tmp_path / "model")])
    throws.main()
    refitted = Model(json.loads((tmp_path / "model").read_text()))
    assert refitted.log_odds(Fork.DROPPED, FLIP) < shipped().log_odds(Fork.DROPPED, FLIP) - 1
    assert Belief(Cause.FLICKED, JUMP, model=refitted).is_sure
