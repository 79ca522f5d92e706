import pytest

from referee.dexterity import flip_off
from referee.dexterity.aiming import aimed
from referee.dexterity.facts import Doubt, Met
from referee.dexterity.flip import FOULS, Flip, Permanent
from referee.dexterity.flip_verdict import decide_flip
from referee.dexterity.thrown_cards import CARDS, Flipped
from referee.refusal import Refusal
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
        ((-5, 20), {"needs_aim": True}, "undecided", "not_aimed"),
        ((9, 20), {"needs_aim": True}, "missed", "apart"),
        ((-5,), {"needs_aim": True}, "hit", "touching"),
        ((-5, 9, 20), {"card": Flipped.STAR, "chosen": (2, 3)}, "missed", "apart"),
        ((-5,), {"card": Flipped.TRAPEZE, "face_up": True}, "landed", "face_up"),
        ((-5,), {"card": Flipped.PARATROOPERS, "face_up": False}, "flopped", "face_down"),
        ((-5,), {"card": Flipped.TRAPEZE}, "undecided", "face_unclear"),
        ((), {"card": Flipped.TRAPEZE, "face_up": True, "turned_over": False}, "illegal", "flat"),
        ((-5,), {"card": Flipped.DART, "height_mm": 100, "turned_over": False}, "hit", "touching"),
        ((-5, 20), {"card": Flipped.DART, "aimed_at": 2}, "missed", "apart"),
        ((20,), {"card": Flipped.MANTIS}, "undecided", "way_unseen"),
        ((20,), {"card": Flipped.MANTIS, "way_seen": True}, "missed", "apart"),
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
    orb, star = verdict(-5, aimed_at=1), verdict(-5, card=Flipped.STAR, chosen=(1,))
    assert (orb.rulings, star.rulings) == (("O3", "O6", "H11"), ("O3", "O5", "O7", "H11"))
    assert verdict(-5).rulings == ("O3", "O4", "H11")
    cited = {ruling for card in CARDS.values() for ruling in (*card.cites, *card.cites_if_aimed)}
    assert cited | set(FOULS.values()) <= set(RULINGS)


def test_the_mantis_alone_counts_what_it_met_on_its_way():
    ways = (Met.SKIDDED, Met.MOVED, Met.MAYBE, None)
    permanents = tuple(Permanent(number, (), 30.0, 1.0, met) for number, met in enumerate(ways, 1))
    mantis, dart = (
        decide_flip(Flip(permanents, card, way_seen=True)) for card in (Flipped.MANTIS, Flipped.DART)
    )
    assert (mantis.outcome, numbers(mantis.touched), numbers(mantis.too_close)) == ("hit", [1, 2], [3])
    assert (dart.outcome, dart.too_close) == ("missed", [])
    assert dart.summary.endswith("its distance was not seen.")


def test_a_flop_says_what_becomes_of_the_card():
    call = verdict(-5, card=Flipped.TRAPEZE, face_up=False)
    assert (call.summary, call.touched) == (
        "Flopped: the Artist lies face down. It goes back to its owner's hand.",
        [],
    )


def test_the_star_cannot_choose_cards_that_overlap():
    def card_at(number, x):
        return Permanent(number, ((x, 0), (x + 63, 0), (x + 63, 88), (x, 88)), 5.0, 1.0)

    flip = Flip((card_at(1, 0), card_at(2, 62), card_at(3, 90)))
    assert aimed(flip, Flipped.STAR, [2, 1, 2], keep=False).aim == (1, 2)
    with pytest.raises(Refusal, match="overlap"):
        aimed(flip, Flipped.STAR, [2, 3], keep=False)


@pytest.mark.parametrize(
    ("first", "second", "up", "winner"),
    [
        ("", "", 0, None),
        ("hit", "", 1, None),
        ("hit", "hit", 0, None),
        ("missed hit", "missed illegal", 0, 0),
        ("missed", "hit", 0, 1),
        ("undecided hit", "hit missed", 0, None),
    ],
)
def test_a_flip_off_is_won_by_the_only_hit_of_a_round(first, second, up, winner):
    sides = first.split(), second.split()
    assert (flip_off.up_next(*sides), flip_off.winner(*sides)) == (up, winner)
