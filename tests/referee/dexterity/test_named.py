from dataclasses import replace

import pytest

from referee.desk.cards.card import Card
from referee.desk.cards.effects import Animation, Effect
from referee.desk.cards.terms import ITSELF
from referee.dexterity.calls import verdict_on, with_names
from referee.dexterity.flip import Flip, Permanent
from referee.dexterity.named import Named, named
from referee.dexterity.thrown_cards import Flipped
from referee.dexterity.verdict import decide
from tests.scripted import attempt

QUEEN, HOLLOW = named("Bog Queen", "Creature — Frog"), named("Mossy Hollow", "Land")
FROG, CART = named("Frog", "Token Creature — Frog"), named("Ox Cart", "Artifact — Vehicle")
MILL = named("Old Mill", "Land", Card("Old Mill", effects=(Effect((Animation(()),), ITSELF),)))


def flip_on(card, names, gap_mm=-9.0):
    permanents = tuple(Permanent(number, (), gap_mm, 1.0) for number in range(1, len(names) + 1))
    return with_names(Flip(permanents, card, height_mm=400, turned_over=True), names)


@pytest.mark.parametrize(
    ("card", "names", "effect"),
    [
        (Flipped.ORB, [QUEEN, HOLLOW], "The Orb destroys Bog Queen and Mossy Hollow."),
        (Flipped.ORB, [HOLLOW, HOLLOW], "The Orb destroys 2 × Mossy Hollow."),
        (
            Flipped.ORB,
            [FROG, QUEEN],
            "The Orb destroys Bog Queen, and passes over Frog, as it spares tokens.",
        ),
        (
            Flipped.ORB,
            [QUEEN, Named()],
            "It also touches 1 unnamed card, which is destroyed unless it is a token.",
        ),
        (
            Flipped.STAR,
            [FROG, HOLLOW],
            "3 damage to Frog, and passes over Mossy Hollow, which is no creature.",
        ),
        (Flipped.STAR, [MILL, CART], "The Star damages Old Mill and Ox Cart only as a creature."),
        (Flipped.STAR, [Named(name="My alter")], "The Star damages My alter only as a creature."),
    ],
)
def test_a_hit_says_what_becomes_of_each_card_and_measures_the_same(card, names, effect):
    verdict, unnamed = (verdict_on(flip_on(card, each)) for each in (names, [Named()] * len(names)))
    assert verdict.summary.startswith(unnamed.summary) and verdict.summary.endswith(effect)
    assert (verdict.outcome, len(verdict.touched)) == (unnamed.outcome, len(unnamed.touched))


def test_a_miss_and_a_foul_destroy_nothing():
    missed = verdict_on(flip_on(Flipped.ORB, [QUEEN], gap_mm=5))
    assert missed.summary == "Missed: the Orb lies 5 mm (±1) from Bog Queen, card 1."
    assert "destroys" not in verdict_on(replace(flip_on(Flipped.ORB, [QUEEN]), turned_over=False)).summary


def test_a_row_warns_only_of_what_is_surely_no_creature_and_keeps_its_count():
    jump = decide(attempt(3, 14.0))
    assert verdict_on(with_names(jump, [QUEEN, MILL, Named()])).summary == jump.summary
    warned = verdict_on(with_names(jump, [QUEEN, HOLLOW, Named()]))
    assert warned.summary == f"{jump.summary} Mossy Hollow, in the row, is no creature: check the count."
    assert warned.counters == 3
