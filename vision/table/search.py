"""Looking for cards at chosen places in a picture whose plane is known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.fit import shapes
from calibration.plane import Plane, inverse, transform
from vision.detect.cards.card import Card
from vision.detect.cards.finder import HINT_LIKELIHOOD, MAX_HINTS, MIN_LIKELIHOOD, distinct, is_in_picture
from vision.detect.cards.fitting import fit_by_edges, fit_cards, fit_in_place
from vision.detect.cards.patches import SQUARE, Pyramid, card_to_picture, is_plain_at
from vision.detect.cards.proposals import BEST_CARD_PX, CardMap, map_cards
from vision.detect.cards.sizing import Sizing
from vision.pictures import Millimetres, Pixels
from vision.table.flat import CARD_SIZE_MM, PLANE_SIGMA, flat_cards, mended

# A shape that has exactly a card's size on the known plane needs less of a card's looks.
FITTING_LIKELIHOOD = 0.08
EXACT_MM, CRISP_MM = 3.5, 0.9
UNVOUCHED_SIGMAS = 3.0
VIEW_PX_PER_MM = BEST_CARD_PX / CARD_SIZE_MM[1]
VIEW_STEP_PX = 32
ANCHOR_MM = 200.0  # the side of the square that ties a view to the plane


@dataclass(frozen=True, eq=False)
class Region:
    """What the proposal network sees in a square of the table, viewed as if from straight above."""

    plane: Plane
    card_map: CardMap
    to_picture: Pixels

    @classmethod
    def around(cls, pyramid: Pyramid, plane: Plane, middle_mm: Millimetres, reach_mm: float) -> "Region":
        side_px = VIEW_STEP_PX * int(np.ceil(2 * reach_mm * VIEW_PX_PER_MM / VIEW_STEP_PX))
        anchor_mm = (SQUARE - 0.5) * ANCHOR_MM
        square_to_view = card_to_picture(anchor_mm * VIEW_PX_PER_MM + (side_px - 1) / 2)
        to_picture = card_to_picture(plane.to_px(middle_mm + anchor_mm)) @ inverse(square_to_view)
        view = pyramid.sample(to_picture, (side_px, side_px), plane.px_per_mm(middle_mm)[0] / VIEW_PX_PER_MM)
        return cls(plane, map_cards(view, 1), to_picture)

    @cached_property
    def guesses_px(self) -> list[Pixels]:
        """Rough outlines, in the picture."""
        return [transform(outline, self.to_picture) for outline in self.card_map.outlines_px()]

    def cover_at(self, points_mm: Millimetres) -> Pixels:
        """For (..., 2) points: the likelihood that any card lies at each. It is 0 beyond the region."""
        return self.card_map.cover_at(transform(self.plane.to_px(points_mm), inverse(self.to_picture)))


def cards_at(
    pyramid: Pyramid, plane: Plane, guesses_px: list[Pixels], min_likelihood: float = FITTING_LIKELIHOOD
) -> list[Card]:
    """The cards of a card's size that the guesses lead to, likeliest first."""
    found = fit_cards(pyramid, guesses_px, min(min_likelihood, HINT_LIKELIHOOD), plane.to_mm)
    hints = [card for card in distinct(found) if card.is_covered or not flat_cards(plane, [card])]
    closer_px = [
        each for hint in hints[:MAX_HINTS] for each in Sizing.of(hint, plane, PLANE_SIGMA).guesses_px()
    ]
    found += fit_in_place(pyramid, closer_px, min_likelihood, plane.to_mm)
    likely = [card for card in found if card.likelihood >= min_likelihood]
    return on_plane(pyramid, plane, likely, vouched=min_likelihood < FITTING_LIKELIHOOD)


def on_plane(pyramid: Pyramid, plane: Plane, cards: list[Card], *, vouched: bool = False) -> list[Card]:
    """Those that have a card's size once they are mended, and lie wholly in the picture.

    `vouched`: a tap or a change in the picture says that a card is there, so it needs no print.
    """
    credible = [
        card
        for card in cards
        if card.likelihood >= MIN_LIKELIHOOD or _size_is_evidence(pyramid, card, vouched)
    ]
    flat = flat_cards(plane, [mended(pyramid, plane, card) for card in credible])
    return distinct([card for card in flat if is_in_picture(card, pyramid.picture)])


def _size_is_evidence(pyramid: Pyramid, card: Card, vouched: bool) -> bool:
    """Not for a covered card, which is given its size, nor a plain one, which fits on any deck box."""
    return not card.is_covered and (vouched or not is_plain_at(pyramid, card.corners_px))


def card_by_edges(pyramid: Pyramid, plane: Plane, guess_px: Pixels) -> Card | None:
    """Four crisp edges at a card's distances, whatever lies between them: a gap in a row has them too."""
    if (card := fit_by_edges(pyramid, guess_px, FITTING_LIKELIHOOD, plane.to_mm)) is None:
        return None
    card = mended(pyramid, plane, card)
    sizes_mm, flaws_mm = shapes(plane.to_mm(card.corners_px))
    exact = np.abs(np.r_[sizes_mm - CARD_SIZE_MM, flaws_mm]).max() < EXACT_MM
    if not exact or card.side_sigmas_mm.mean() > CRISP_MM:
        return None
    # Nothing but those edges vouches for it, and a vague one may be a line in its print.
    return replace(card, side_sigmas_mm=UNVOUCHED_SIGMAS * card.side_sigmas_mm)
