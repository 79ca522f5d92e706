import pytest

from referee.dexterity.facts import Doubt
from referee.dexterity.flip import CITED, Flip, Flipped, Permanent
from referee.dexterity.flip_verdict import decide_flip
from referee.rulings import RULINGS

FAIR = {"height_mm": 350, "height_uncertainty_mm": 30, "turned_over": True}


def verdict(*gaps_mm, **facts):
    permanents = tuple(Permanent(number, (), gap_mm, 1.0) for number, gap_mm in enumerate(gaps_mm, 1))
    return decide_flip(Flip(permanents, **(FAIR | facts)))


def numbers(permanents):
    return [each.number for each in permanents]


@pytest.mark.parametrize(
    ("gaps_mm", "facts", "outcome", "reason"),
    [
        ((-5, 20), {}, "hit", "touching"),
        ((-1,), {}, "hit", "touching"),
        ((1,), {}, "undecided", "too_close"),
        ((1.1,), {}, "missed", "apart"),
        ((), {}, "missed", "apart"),
        ((-5,), {"height_mm": 274}, "illegal", "low"),
        ((-5,), {"turned_over": False, "doubt": Doubt.REST_UNSEEN}, "illegal", "flat"),
        ((-5,), {"doubt": Doubt.REST_UNSEEN}, "undecided", "rest_unseen"),
        ((20,), {"cards_unclear": True}, "undecided", "cards_unclear"),
        ((20,), {"cards_unclear": True, "aimed_at": 1}, "missed", "apart"),
        ((-5, 20), {"aimed_at": 2}, "missed", "apart"),
        ((-5, 0.4), {"aimed_at": 2}, "undecided", "too_close"),
    ],
)
def test_the_first_line_that_fits_gives_the_outcome(gaps_mm, facts, outcome, reason):
    call = verdict(*gaps_mm, **facts)
    assert (call.outcome, call.reason) == (outcome, reason)


def test_a_sure_touch_is_a_hit_and_leaves_the_close_card_to_the_players():
    call = verdict(-12, 0.3, 40)
    assert (numbers(call.touched), numbers(call.too_close), call.closest.number) == ([1], [2], 2)
    assert call.summary == "Hit: the Orb lies on card 1, by 12 mm (±1), with 1 more too close to call."


@pytest.mark.parametrize(("height_mm", "reported_mm"), [(275, None), (334, 334)])
def test_a_height_that_may_be_either_side_of_a_foot_is_no_foul_and_no_plain_hit(height_mm, reported_mm):
    call = verdict(-5, -9, height_mm=height_mm)
    assert (call.outcome, call.height_mm) == ("hit", reported_mm) and "H10" in call.rulings
    assert call.summary.endswith(
        f"its height was not seen well enough: it was let go at {height_mm} mm (±30)."
    )


def test_what_was_not_seen_is_said():
    call = verdict(-5, -9, height_mm=None, turned_over=None)
    assert call.summary == "Hit: the Orb lies on 2 cards; its height and turn were not seen."


def test_each_card_cites_its_own_effect_and_only_real_rulings():
    orb, star = verdict(-5, aimed_at=1), verdict(-5, card=Flipped.STAR)
    assert (orb.rulings, star.rulings) == (("O3", "O4", "O6", "H11"), ("O3", "O5", "H11"))
    assert {ruling for cited in (*CITED.values(), orb.rulings, star.rulings) for ruling in cited} <= set(
        RULINGS
    )
