import numpy as np
import pytest

from calibration.fit import PRIOR
from calibration.plane import Plane
from fixtures.generator.cards import Card as GeneratedCard
from fixtures.generator.flips import gap_mm
from fixtures.generator.motion import Place
from fixtures.generator.tracks import Track
from referee.dexterity.margin import measure
from vision.detect.cards.card import Card
from vision.games.flip.contact import contact_between
from vision.table.lane import Lane

LANE = Lane.of(Plane((1280, 720), PRIOR, np.zeros((len(PRIOR), len(PRIOR)))))


def found(card, place):
    return Card(
        LANE.to_px(place.corners_mm(card.size_mm)[::-1, :2]), np.full(4, 0.1), 1.0, float(card.sleeved)
    )


@pytest.mark.parametrize(("size_mm", "sleeved"), [((63, 88), False), ((66.2, 91.2), True)])
def test_the_gap_is_the_least_distance_or_the_least_move_that_parts_them(size_mm, sleeved):
    rng, card = np.random.default_rng(1), GeneratedCard(None, None, size_mm, sleeved)
    for _ in range(40):
        rest, lying = (Place(rng.uniform(-70, 70, 2), rng.uniform(0, 7)) for _ in range(2))
        orb, permanent = found(card, rest), found(card, lying)
        gap = measure(contact_between(orb, permanent, LANE, [permanent]).layout)
        assert gap.mm == pytest.approx(gap_mm(card, rest, Track(card, lying)), abs=0.5)
