from dataclasses import dataclass

import numpy as np
import pytest

from vision.throws.thrown import Ledger, Thrown, Trace

NEVER = -np.inf


@dataclass(frozen=True, eq=False)
class Throw(Thrown):
    launch_s: float | None
    card: tuple | None
    along_mm: float | None
    seen_s: float = 100.0

    @property
    def trace(self):
        rest_mm = None if self.along_mm is None else np.array([0, self.along_mm])
        return Trace(self.launch_s, self.seen_s, self.card, rest_mm)


SEEN, LOST = Throw(10, (1, 11), 300, 11), Throw(10, None, None, 12)


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        pytest.param(SEEN, Throw(None, (1, 11), 300), "same", id="still lying, once the footage has gone"),
        pytest.param(LOST, Throw(10.1, None, None), "same", id="lost, and looked for again"),
        pytest.param(SEEN, Throw(14, (1, 15), 305), "another", id="launched again"),
        pytest.param(SEEN, Throw(None, (1, 16), 150), "another", id="came to another place later"),
        pytest.param(SEEN, Throw(None, (1, 40), 320), "ask", id="nudged, or thrown as far again"),
        pytest.param(SEEN, Throw(None, (2, NEVER), 150), "ask", id="another card that lay there already"),
        pytest.param(LOST, Throw(None, (1, 30), 300), "ask", id="lost, and a card lies there now"),
        pytest.param(LOST, Throw(10, (1, 14), 300), "ask", id="a later card is put down to the same launch"),
        pytest.param(LOST, Throw(None, (1, 95), 300), "another", id="lost long before"),
    ],
)
def test_a_throw_is_known_again_only_where_that_is_sure(first, second, answer):
    ledger = Ledger()
    number = ledger.entered(first).number
    for later in (ledger.entered(second), ledger.entered(second)):
        assert answer == (
            "same" if later.number == number else "ask" if later.resembles == number else "another"
        )


def test_a_new_model_keeps_the_last_launch_but_not_its_card():
    ledger = Ledger()
    number = ledger.entered(SEEN).number
    ledger.forget()
    assert ledger.has_launch_at(SEEN.launch_s)
    assert ledger.entered(Throw(None, SEEN.card, 300)).number != number
