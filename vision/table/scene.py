"""The cards in one still picture, and the plane that they give."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.fit import Rectangles, fit_plane, shapes
from calibration.plane import Plane, transform
from vision.detect.cards.card import Card, overlap, scaled
from vision.detect.cards.finder import is_in_picture, uncovered
from vision.detect.cards.fitting import SURE, fit_by_edges, fit_cards, fit_edges
from vision.detect.cards.patches import Pyramid, is_plain, side_lengths, whole_patch
from vision.detect.cards.proposals import CardMap, map_cards
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.flat import CARD_SIZE_MM, flat_cards, mended
from vision.table.lane import shown

BEST_CARD_PX = 62  # a card's length where the network sees it best
FIRST_LOOKS_PX = (640, 320, 1024)  # long sides to try while the cards' size is not known
SEED_LIKELIHOOD = 0.5
# A shape that has exactly a card's size on the known plane needs less of a card's looks.
FITTING_LIKELIHOOD = 0.08
FREE_OVERLAP, EXACT_MM, SURE_COVER, CRISP_MM = 0.08, 3.5, 0.55, 1.25
UNVOUCHED_SIGMAS = 3.0
STANDING_OUT = 0.15  # the logarithm of a ratio of colours; shade across a table does less
SLANTED_DEG = 48  # from here on, far cards are too thin to find without straightening the picture
STRAIGHT_REACH_MM = 415.0


@dataclass(frozen=True, eq=False)
class Scene:
    pyramid: Pyramid
    plane: Plane
    cards: list[Card]  # whole, and flat on the plane
    card_map: CardMap

    @property
    def picture(self) -> Picture:
        return self.pyramid.picture

    def corners_mm(self, card: Card) -> Millimetres:
        return self.plane.to_mm(card.corners_px)

    def shows(self, points_mm: Millimetres) -> Picture:
        return shown(self.picture, self.plane.to_px(points_mm))

    def is_plain(self, card: Card) -> bool:
        return is_plain(self.pyramid, card.corners_px)

    def with_cards_near(
        self, guesses_px: list[Pixels], min_likelihood: float = FITTING_LIKELIHOOD
    ) -> "Scene":
        """Look closer at places where the plane suggests a card."""
        fresh = [guess for guess in guesses_px if all(overlap(guess, c.corners_px) < 0.6 for c in self.cards)]
        found = fit_cards(self.pyramid, fresh, min_likelihood, self.plane.to_mm)
        return self._with(flat_cards(self.plane, [mended(self.pyramid, self.plane, card) for card in found]))

    def with_expected_cards(self, guesses_px: list[Pixels]) -> "Scene":
        """Where the row expects a card, four edges at a card's distances are enough, whatever its print."""
        # The gap between two cards has a card's edges too, so something card-like must fill it.
        found = (card for card in self.with_cards_near(guesses_px).cards if card not in self.cards)
        scene = self._with([card for card in found if card.likelihood >= SURE or self.is_covered(card)])
        for guess in guesses_px:
            if scene._is_free(guess):
                card = scene._by_edges_alone(guess)
                if card and scene.is_covered(card):
                    # Nothing but those edges vouches for it, and a vague one may be a line in its print.
                    scene = scene._with(
                        [replace(card, side_sigmas_mm=UNVOUCHED_SIGMAS * card.side_sigmas_mm)]
                    )
        return scene

    def may_hold_card(self, guess_px: Pixels) -> bool:
        """Four crisp edges lie round something unlike the table, although nothing has called it a card."""
        card = self._is_free(guess_px) and self._stands_out(guess_px) and self._by_edges_alone(guess_px)
        return bool(card and not self.is_plain(card) and card.side_sigmas_mm.mean() < CRISP_MM / 2)

    def _by_edges_alone(self, guess_px: Pixels) -> Card | None:
        if (card := fit_by_edges(self.pyramid, guess_px, FITTING_LIKELIHOOD, self.plane.to_mm)) is None:
            return None
        card = mended(self.pyramid, self.plane, card)
        sizes_mm, flaws_mm = shapes(self.corners_mm(card))
        exact = np.abs(np.r_[sizes_mm - CARD_SIZE_MM, flaws_mm]).max() < EXACT_MM
        return card if exact and card.side_sigmas_mm.mean() < CRISP_MM else None

    def _is_free(self, guess_px: Pixels) -> bool:
        return all(overlap(guess_px, card.corners_px) < FREE_OVERLAP for card in self.cards)

    def is_covered(self, card: Card) -> bool:
        """Whether the card map has something card-like all over it."""
        inside_px = np.array([scaled(card.corners_px, share) for share in (0.3, 0.7)])
        return bool(self.card_map.cover_at(inside_px).mean() > SURE_COVER)

    def _stands_out(self, corners_px: Pixels) -> bool:
        """In colour or in busyness, from what lies beyond most of its sides."""
        patch = np.log(whole_patch(self.pyramid, corners_px) + 15.0)
        sides = patch[:8, 12:-12], patch[-8:, 12:-12], patch[12:-12, :8], patch[12:-12, -8:]
        inside, *outside = (
            np.r_[part.mean(axis=(0, 1)), 2 * part.std(axis=(0, 1))]
            for part in (patch[12:-12, 12:-12], *sides)
        )
        return bool((np.abs(outside - inside).max(axis=1) > STANDING_OUT).sum() >= 3)

    def _with(self, found: list[Card]) -> "Scene":
        whole = [card for card in found if is_in_picture(card, self.picture)]
        return replace(self, cards=uncovered(self.cards + whole)) if whole else self


def read_scene(picture: Picture, last_plane: Plane | None = None) -> Scene | None:
    """None without a single whole card. `last_plane` is only a head start, and is dropped if it is stale."""
    pyramid = Pyramid(picture)
    shrinks = [side_px / max(picture.shape) for side_px in FIRST_LOOKS_PX]
    if last_plane is not None and last_plane.size_px == picture.shape[1::-1]:
        shrinks = [best_shrink(last_plane), shrinks[0]]
    for shrink in shrinks:
        card_map = map_cards(picture, shrink)
        found = fit_cards(pyramid, card_map.outlines_px(), FITTING_LIKELIHOOD)
        found = uncovered([card for card in found if is_in_picture(card, picture)])
        if seeds := [card for card in found if card.likelihood >= SEED_LIKELIHOOD]:
            break
    else:
        return None
    plane = plane_from(picture, seeds, last_plane)
    wrong_scale = not 0.68 < best_shrink(plane) / shrink < 1.5
    if wrong_scale:
        card_map = map_cards(picture, best_shrink(plane))
    found = [_upright(pyramid, plane, card) for card in found]
    found = [mended(pyramid, plane, card) if card.likelihood >= SEED_LIKELIHOOD else card for card in found]
    scene = Scene(pyramid, plane, flat_cards(plane, found), card_map)
    if wrong_scale:
        scene = scene.with_cards_near(card_map.outlines_px())
    if plane.tilt_deg > SLANTED_DEG and scene.cards:
        middle_mm = np.median([scene.corners_mm(card).mean(axis=0) for card in scene.cards], axis=0)
        scene = scene.with_cards_near(straightened_guesses(pyramid, plane, middle_mm))
    return replace(scene, plane=plane_from(picture, scene.cards, plane)) if scene.cards else None


def plane_from(picture: Picture, cards: list[Card], start: Plane | None = None) -> Plane:
    rectangles = Rectangles(
        np.array([card.corners_px for card in cards]),
        np.array([np.sqrt((card.side_sigmas_mm**2).mean()) for card in cards]),
        np.array([card.sleeved for card in cards]),
    )
    return fit_plane((picture.shape[1], picture.shape[0]), rectangles, start)


def best_shrink(plane: Plane) -> float:
    card_px = CARD_SIZE_MM[1] * np.sqrt(np.prod(plane.px_per_mm(np.zeros(2))))
    return float(min(BEST_CARD_PX / card_px, FIRST_LOOKS_PX[-1] / max(plane.size_px)))


def straightened_guesses(
    pyramid: Pyramid, plane: Plane, middle_mm: Millimetres, reach_mm: float = STRAIGHT_REACH_MM
) -> list[Pixels]:
    """Rough outlines from a view of the table as if from straight above."""
    px_per_mm = BEST_CARD_PX / CARD_SIZE_MM[1]
    side_px = 64 * int(np.ceil(2 * reach_mm * px_per_mm / 64))  # few sizes, as each is laid out afresh
    square_mm = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 100.0
    view_px = square_mm * px_per_mm + side_px / 2
    to_picture = np.asarray(cv2.findHomography(view_px, plane.to_px(middle_mm + square_mm))[0], float)
    view = pyramid.sample(to_picture, (side_px, side_px), plane.px_per_mm(middle_mm)[0] / px_per_mm)
    return [transform(outline, to_picture) for outline in map_cards(view, 1).outlines_px()]


def _upright(pyramid: Pyramid, plane: Plane, card: Card) -> Card:
    """Fit again if foreshortening had passed a long side off as a short one."""
    lengths_mm = side_lengths(plane.to_mm(card.corners_px))
    if lengths_mm[0] < lengths_mm[1]:
        return card
    return fit_edges(pyramid, np.roll(card.corners_px, 1, axis=0), card.likelihood)
