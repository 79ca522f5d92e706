"""How high a card was held as it was let go, from how large it looks."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import cv2
import numpy as np

from calibration.fit import shapes
from calibration.plane import Plane, Term, transform
from vision.detect.cards.card import Card, area, overlap, scaled, shared_area
from vision.detect.cards.fitting import fit_cards
from vision.detect.cards.patches import SQUARE, Pyramid
from vision.games.flip.arrival import Arrival
from vision.games.flip.look import look_at
from vision.motion.difference import changed, solid
from vision.motion.reference import RegisteredFrame
from vision.motion.registration import resizing
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.change import Change
from vision.table.search import Region

BEFORE_LAUNCH_S = (0.08, 0.22)
SEARCH_HEIGHTS_MM, HIGHEST_SHARE = (160.0, 350.0), 0.75  # and no more than that share of the lens's height
REACH_MM = 180.0  # from straight above its rest
HINT_LIKELIHOOD, HELD_LIKELIHOOD = 0.03, 0.25
LEAST_HEIGHT_MM = 50.0
NEW_SHARE, SAME_CARD_OVERLAP = 0.7, 0.45
WITH_HAND, OPAQUE_SHARE = 1.6, 0.1  # the shadow of a card that is held out of sight has its shape too
MISFIT_SHARE = 0.07  # of its size, by which a corner may miss a true card's
MISFIT_WEIGHT = 4.0  # a tilt explains most of what is wrong with an outline, and the misfit is what it leaves
SIZE_SIGMA = 0.035  # a finger hides a side, and the printed frame passes for the edge
BOW_SIGMA_MM = 6.0  # a held card is neither flat nor level, and a phone moves
LEAST_SUPPORT, COURSE_SLACK = 0.5, 1.0  # in frames
FOOT_MM, CENTRE_SIGMA = 305.0, 0.02  # a whole picture has the lens at its middle, which tells its height
AMPLE_MM = 340.0  # a second look could only make it higher still
HIGHER_MM = 120.0
LONGEST_UNSEEN_S = 0.2  # between its last moment in place and its fall: in longer, the hand may have risen
STILL_FOR_S, LOW_STILL_FOR_S = 0.1, 0.3
SWAY_PX, HELD_TONES = 4, 15.0


@dataclass(frozen=True, eq=False)
class Release:
    frame: RegisteredFrame
    corners_px: Pixels  # in the reference frame
    middle_mm: Millimetres  # (x, y, height)
    sigma_mm: float  # of the height
    launch_s: float

    @property
    def least_mm(self) -> float:
        """The lowest that it can have been."""
        return float(self.middle_mm[2] - 2 * self.sigma_mm)

    @property
    def small_px(self) -> Pixels:
        thumbnail = self.frame.thumbnail
        return transform(self.corners_px, resizing(thumbnail.frame.size_px, thumbnail.small.shape[1::-1]))

    def is_in(self, frame: RegisteredFrame) -> bool:
        """Whether that frame shows it held at about the same place."""
        around = look_at(frame.tones, self.small_px, SWAY_PX)
        return bool(
            cv2.matchTemplate(around, self._look, cv2.TM_SQDIFF).min() < self._look.size * HELD_TONES**2
        )

    @cached_property
    def _look(self) -> Picture:
        return look_at(self.frame.tones, self.small_px)


def find_release(change: Change, arrival: Arrival) -> Release | None:
    """None unless the card shows in the hand, at a place from which it was then seen to fall."""
    slowness = arrival.falls.slowness
    for frame in change.footage.nearest(
        *(arrival.fall.launch_s - ago_s * slowness for ago_s in BEFORE_LAUNCH_S)
    ):
        held = _held_in(change, arrival, frame)
        if held is None or (last := _last_still(change, held, arrival)) is None:
            continue
        # A finger can only make it look smaller, and so lower. It is let go as the fingers open.
        again = None if last is frame or held.middle_mm[2] > AMPLE_MM else _held_in(change, arrival, last)
        held = again if again and again.middle_mm[2] > held.middle_mm[2] else held
        if held.middle_mm[2] < FOOT_MM and not _was_there(change, held, LOW_STILL_FOR_S * slowness):
            continue  # in slow motion, a card that is half way down hardly moves either
        course = arrival.falls.from_places(held.middle_mm[None], since_s=last.time_s - 0.05 * slowness)
        fell_from_higher = arrival.fall.start_mm[2] > held.middle_mm[2] + HIGHER_MM
        needed = max(LEAST_SUPPORT, (arrival.fall.support - COURSE_SLACK) * fell_from_higher)
        if course.support > needed and course.launch_s < last.time_s + LONGEST_UNSEEN_S * slowness:
            return replace(held, launch_s=last.time_s)
    return None


def _last_still(change: Change, held: Release, arrival: Arrival) -> RegisteredFrame | None:
    """The last frame that shows it about there. None if it was only passing."""
    later = change.footage.between(held.frame.time_s, arrival.landed.time_s)[:-1]
    still = list(takewhile(held.is_in, later))
    return still[-1] if still and _was_there(change, held, STILL_FOR_S * arrival.falls.slowness) else None


def _was_there(change: Change, held: Release, ago_s: float) -> bool:
    earlier = change.footage.nearest(held.frame.time_s - ago_s)
    return any(frame.time_s < held.frame.time_s and held.is_in(frame) for frame in earlier)


def _held_in(change: Change, arrival: Arrival, frame: RegisteredFrame) -> Release | None:
    plane, rest_mm = change.model.plane.seen_from(frame.to_reference), arrival.rest_mm.mean(axis=0)
    pyramid, new = Pyramid(frame.colour()), changed(frame.minus(change.still.frame))
    guesses_px = []
    for height_mm in np.minimum(SEARCH_HEIGHTS_MM, HIGHEST_SHARE * plane.camera_mm[2]):
        raised = _raised(plane, height_mm)
        above_mm = rest_mm - plane.camera_mm[:2] + raised.camera_mm[:2]
        guesses_px += [
            guess_px
            for guess_px in Region.around(pyramid, raised, above_mm, REACH_MM).guesses_px
            if change.table_map.share_under(transform(guess_px, frame.to_reference), new) > NEW_SHARE
        ]
    found = fit_cards(pyramid, guesses_px, HINT_LIKELIHOOD, plane.to_mm)
    lying_px = [
        card.outline.corners_px for card in change.model.cards if card.since_s < arrival.before.time_s
    ]
    held, opaque = [], solid(frame.minus(change.still.frame))
    for card in found:
        corners_px = transform(card.corners_px, frame.to_reference)
        on_table = any(overlap(corners_px, each_px) > SAME_CARD_OVERLAP for each_px in lying_px)
        if on_table or card.likelihood < HELD_LIKELIHOOD or any(_is_panel(card, other) for other in found):
            continue
        if change.table_map.share_under(scaled(corners_px, WITH_HAND), opaque) < OPAQUE_SHARE:
            continue
        middle_mm, sigma_mm = _located(plane, card, size_mm := shapes(arrival.rest_mm)[0])
        # A picture may have been cropped, so a foul is never called on the strength of this.
        if middle_mm[2] > FOOT_MM and frame.thumbnail.frame.origin_px is None:
            surer = _located(plane.centred(CENTRE_SIGMA), card, size_mm)
            middle_mm, sigma_mm = surer if surer[0][2] > FOOT_MM else (middle_mm, sigma_mm)
        if middle_mm[2] < FOOT_MM and not _is_whole(card, pyramid):
            continue  # at the border, a card that merely lies there can seem a little too large
        if middle_mm[2] > LEAST_HEIGHT_MM and np.linalg.norm(middle_mm[:2] - rest_mm) < REACH_MM:
            held.append(Release(frame, corners_px, middle_mm, sigma_mm, frame.time_s))
    aloft = (each for each in held if each.least_mm > 0)  # any other may be lying on the table
    return max(aloft, key=lambda each: each.middle_mm[2], default=None)


def _raised(plane: Plane, height_mm: float) -> Plane:
    """The level plane at that height."""
    terms = plane.terms.copy()
    terms[Term.LOG_SPAN_MM] += np.log(1 - height_mm / plane.camera_mm[2])
    return replace(plane, terms=terms)


def _is_whole(card: Card, pyramid: Pyramid) -> bool:
    return bool(((card.corners_px >= 0) & (card.corners_px < pyramid.size_px)).all())


def _is_panel(card: Card, other: Card) -> bool:
    """A card's art, taken for a whole card, would seem far lower than it is."""
    own_px = area(card.corners_px)
    return (
        area(other.corners_px) > 1.4 * own_px and shared_area(card.corners_px, other.corners_px) > own_px / 2
    )


def _located(plane: Plane, card: Card, size_mm: Millimetres) -> tuple[Millimetres, float]:
    """Its middle, and the sigma of its height. An outline that no card could have is put on the table."""
    middle_mm, misfit = _posed(plane, card.corners_px, size_mm)
    variances, directions = np.linalg.eigh(plane.covariance)
    steps = (directions * np.sqrt(np.maximum(variances, 0))).T
    shaken_mm = [
        _posed(replace(plane, terms=plane.terms + step), card.corners_px, size_mm)[0] for step in steps
    ]
    size_sigma = np.linalg.norm([SIZE_SIGMA, MISFIT_WEIGHT * misfit])
    sigmas_mm = [
        *(each[2] - middle_mm[2] for each in shaken_mm),
        size_sigma * (plane.camera_mm[2] - middle_mm[2]),
        BOW_SIGMA_MM,
    ]
    return middle_mm * (1, 1, misfit < MISFIT_SHARE), float(np.linalg.norm(sigmas_mm))


def _posed(plane: Plane, corners_px: Pixels, size_mm: Millimetres) -> tuple[Millimetres, float]:
    """The middle of a card with those corners, at any tilt, and how far they miss, as a share of its size."""
    rays = np.c_[plane.to_mm(corners_px), np.zeros(4)] - plane.camera_mm
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    ahead = rays.sum(axis=0) / np.linalg.norm(rays.sum(axis=0))
    side = np.cross(rays[1] - rays[0], ahead)
    side /= np.linalg.norm(side)
    axes = np.array([side, np.cross(ahead, side), ahead])  # of a lens that points at it
    seen = rays @ axes.T
    card_mm = np.c_[(SQUARE - 0.5) * size_mm, np.zeros(4)]
    _, _, places_mm, misses = cv2.solvePnPGeneric(
        card_mm, seen[:, :2] / seen[:, 2:], np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_IPPE
    )
    if not len(places_mm):
        return np.zeros(3), 1.0
    place_mm = np.asarray(places_mm[0], float).ravel()
    return plane.camera_mm + place_mm @ axes, float(np.ravel(misses)[0] * place_mm[2] / size_mm[0])
