from fractions import Fraction

import pytest

from referee.dexterity.contortionist import MOST_FOLDS, Contortionist, Material, reckon
from referee.refusal import Refusal


@pytest.mark.parametrize(
    ("token", "size", "words", "whole"),
    [
        (Contortionist(), 4, "4/4", True),
        (Contortionist(2), 1, "1/1", True),
        (Contortionist(3), Fraction(1, 2), "½/½", False),
        (Contortionist(4, counters=2), Fraction(9, 4), "2¼/2¼", False),
        (Contortionist(6), Fraction(1, 16), "(1/16)/(1/16)", False),
        (Contortionist(0, Material.OTHER, 1), 5, "5/5", True),
    ],
)
def test_each_fold_halves_it_and_counters_come_after(token, size, words, whole):
    assert (token.size, token.size_in_words, token.whole) == (size, words, whole)


def test_the_smallest_token_is_still_exact():
    token = Contortionist(MOST_FOLDS)
    assert token.can_fold
    assert reckon([token], life=Fraction(20)).life_after == 20 - Fraction(1, 2**62)
    with pytest.raises(Refusal, match="from 0 to 64"):
        token.folded()


def test_a_die_cannot_be_folded():
    with pytest.raises(Refusal, match="only the printed token or a card"):
        Contortionist(made_of=Material.OTHER).folded()


def test_without_a_token_one_card_is_drawn():
    assert (reckon([]).draw, reckon([]).rulings) == (1, ("C5", "C7"))


def test_the_choice_of_token_is_the_players():
    tokens = [Contortionist(3), Contortionist(1)]
    undecided = reckon(tokens, life=Fraction(1))
    assert (undecided.draw, undecided.life_after) == (None, None)
    assert [(pick.draw, pick.life_after) for pick in undecided.choices] == [(4, Fraction(1, 2)), (2, -1)]
    assert "draws 2 or 4 cards, and a hit leaves the player at -1 or ½ life" in undecided.summary
    assert (reckon(tokens, 0).draw, reckon(tokens, 0).choices) == (4, ())


def test_only_what_hangs_on_the_choice_is_left_open():
    tokens = [Contortionist(2), Contortionist(2, counters=1)]
    assert (reckon(tokens).draw, reckon(tokens).choices) == (3, ())
    hit = reckon(tokens, life=Fraction(20))
    assert (hit.draw, hit.life_after, len(hit.choices)) == (3, None, 2)


@pytest.mark.parametrize(("tokens", "choose"), [([], 0), ([Contortionist()], 1), ([Contortionist()], -1)])
def test_a_token_that_is_not_there_is_refused(tokens, choose):
    with pytest.raises(Refusal, match="no token"):
        reckon(tokens, choose)
