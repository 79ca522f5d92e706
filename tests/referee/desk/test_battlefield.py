import pytest

from referee.desk.battlefield import MOST_PERMANENTS, Battlefield, Permanent
from referee.refusal import Refusal
from tests.referee.desk.boards import CATALOGUE

CARD = CATALOGUE.versions("Wild Growth")


@pytest.mark.parametrize(
    ("permanents", "cause"),
    [
        ([Permanent("a", CARD), Permanent("a", CARD)], "2 permanents have the id 'a'"),
        ([Permanent("a", CARD, attached_to="b")], "attached_to: .* 'b'"),
        ([Permanent("a", CARD, attached_to="a")], "to itself"),
        ([Permanent(str(n), CARD) for n in range(MOST_PERMANENTS + 1)], f"limit is {MOST_PERMANENTS}"),
    ],
)
def test_an_impossible_battlefield_is_refused(permanents, cause):
    with pytest.raises(Refusal, match=cause):
        Battlefield(permanents)
