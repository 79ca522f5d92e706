"""Whether what moves in a frame could be the card, sliding from its start to its rest."""

import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import changed
from vision.motion.masks import opened
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture
from vision.table.table_map import TableMap
from vision.throws.launch import Launch

WANDER_MM = 4.0  # of a slide from its straight line
UNSEEN_START_MM = 20.0  # from where one would expect it
BLUR_PX = 1.5
CLEAR_OF_HAND_MM = 25.0  # from the table's edge
STRAY_CARDS = 0.04  # more than the fringes of a slide's blur
MOST_OF_A_CARD = 0.6
TABLE_SHARES = np.linspace(0, 0.6, 5)[:, None]  # of the colour of a blurred card
OWN_TINT_TONES, OWN_LIGHT_TONES = 6.5, 75  # a lamp's shadow changes the light, but hardly the tint


class SlideTrack:
    """The strip of table that a slide would sweep. Blur and shadows spoil a print, but not an outline."""

    def __init__(
        self,
        table_map: TableMap,
        launch: Launch,
        rest_mm: Millimetres,
        before: RegisteredFrame,
        after: RegisteredFrame,
    ) -> None:
        self._map, self._before, self._after = table_map, before, after
        start_mm = launch.corners_mm
        travel_mm = (rest_mm - start_mm).mean(axis=0)
        along = travel_mm / np.linalg.norm(travel_mm)
        axes = np.array([(along[1], -along[0]), along])
        offsets_mm = np.concatenate([corners - corners.mean(axis=0) for corners in (start_mm, rest_mm)])
        half_width_mm, self._half_length_mm = np.abs(offsets_mm @ axes.T).max(axis=0) + (
            WANDER_MM if launch.seen else UNSEEN_START_MM
        )
        across_mm, self._along_mm = np.moveaxis((table_map.places_mm - start_mm.mean(axis=0)) @ axes.T, 2, 0)
        blur_mm = BLUR_PX * np.hypot(*np.gradient(across_mm))
        self._on_track = np.asarray(np.abs(across_mm) < half_width_mm + blur_mm, np.uint8)
        self._watched = table_map.near & (table_map.places_mm[..., 1] > CLEAR_OF_HAND_MM)
        ends = (before, start_mm), (after, rest_mm)
        self._face = np.concatenate(
            [frame.tones[table_map.mask_of(scaled(at, 0.95)) > 0] for frame, at in ends]
        )

    def is_left_in(self, frame: RegisteredFrame, step_mm: float) -> bool:
        """`step_mm` is the most that a slide could move while the shutter is open."""
        before, after = (changed(frame.minus(end)) for end in (self._before, self._after))
        moving = opened(before & after & self._watched, 2)
        return self._stray_cards(moving, step_mm) > STRAY_CARDS or self._shows_back(frame, moving)

    def _stray_cards(self, moving: Picture, step_mm: float) -> float:
        """What lies outside the one flat card that explains the most: a lifted card, or its shadow."""
        sliding = (moving & self._on_track) > 0
        order = np.argsort(self._along_mm[sliding])
        along_mm, cards = self._along_mm[sliding][order], self._map.cards_per_px[sliding][order]
        totals = np.r_[0, np.cumsum(cards)]
        ends = np.searchsorted(along_mm, along_mm + 2 * self._half_length_mm + step_mm)
        return self._map.cards_in(moving) - float((totals[ends] - totals[:-1]).max(initial=0))

    def _shows_back(self, frame: RegisteredFrame, moving: Picture) -> bool:
        card = opened(moving & self._on_track, 3) > 0
        if self._map.cards_in(card) < MOST_OF_A_CARD or not len(self._face):
            return False
        seen, table, face = map(_mean_colour, (frame.tones[card], self._before.tones[card], self._face))
        misses = np.abs(seen - TABLE_SHARES * table - (1 - TABLE_SHARES) * face)
        return bool(misses.max(axis=1).min() > 1)


def _mean_colour(tones: Picture) -> Picture:
    """Its light and its two tints, each in units of what a slide can change."""
    blue, green, red = tones.mean(axis=0)
    return np.array(
        [green / OWN_LIGHT_TONES, (blue - green) / OWN_TINT_TONES, (red - green) / OWN_TINT_TONES]
    )
