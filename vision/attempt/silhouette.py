"""What moves in a frame that a card sliding from Devil's start to its rest cannot explain."""

import numpy as np

from vision.attempt.stage import Stage, View
from vision.cards.card import scaled
from vision.motion.difference import changed
from vision.motion.masks import opened
from vision.pictures import Millimetres, Picture

WANDER_MM = 4.0  # of a slide from its straight line
BLUR_PX = 1.5
BLUR_SHARES = (0, 0.35, 0.7)  # of the table, that may show through a moving card
OWN_TINT_TONES, OWN_LIGHT_TONES = 9, 70  # a lamp's shadow changes the light, but hardly the tint
FACE_SAMPLES = 60
CLEAR_OF_HAND_MM = 25.0  # from the table's edge


class SlideTrack:
    """The strip of table that a slide would sweep. Blur and shadows spoil a print, but not an outline."""

    def __init__(
        self, stage: Stage, start_mm: Millimetres, rest_mm: Millimetres, ends: tuple[View, View]
    ) -> None:
        self._stage, self._ends = stage, ends
        travel_mm = (rest_mm - start_mm).mean(axis=0)
        along = travel_mm / np.linalg.norm(travel_mm)
        axes = np.array([(along[1], -along[0]), along])
        offsets_mm = np.concatenate([corners - corners.mean(axis=0) for corners in (start_mm, rest_mm)])
        half_width_mm, self._half_length_mm = np.abs(offsets_mm @ axes.T).max(axis=0) + WANDER_MM
        across_mm, self._along_mm = np.moveaxis((stage.places_mm - start_mm.mean(axis=0)) @ axes.T, 2, 0)
        blur_mm = BLUR_PX * np.hypot(*np.gradient(across_mm))
        self._on_track = np.abs(across_mm) < half_width_mm + blur_mm
        self._watched = stage.between(CLEAR_OF_HAND_MM, np.inf, np.inf)
        faces = [
            view.tones[stage.mask_of(scaled(corners, 0.95)) > 0]
            for view, corners in zip(ends, (start_mm, rest_mm), strict=True)
        ]
        self._face = np.concatenate([face[:: len(face) // FACE_SAMPLES + 1] for face in faces])

    def stray_cards(self, view: View, step_mm: float) -> float:
        """The area of it, in cards. A slide moves `step_mm` at most while the shutter is open."""
        before, after = (changed(view.minus(end)) for end in self._ends)
        moving = opened(before & after & self._watched, 2) > 0
        sliding = moving & self._on_track
        sliding[sliding] = self._may_be_face(view.tones[sliding], self._ends[0].tones[sliding])
        along_mm, cards = self._along_mm[sliding], self._stage.cards_per_px[sliding]
        order = np.argsort(along_mm)
        along_mm, totals = along_mm[order], np.r_[0, np.cumsum(cards[order])]
        ends = np.searchsorted(along_mm, along_mm + 2 * self._half_length_mm + step_mm)
        return self._stage.cards_in(moving) - float((totals[ends] - totals[:-1]).max(initial=0))

    def _may_be_face(self, tones: Picture, table_tones: Picture) -> Picture:
        """For each pixel: whether Devil's face could give it. A tumbling card shows its back."""
        seen, table, face = (_light_and_tints(each) for each in (tones, table_tones, self._face))
        misses = (np.abs((seen - share * table)[:, None] - (1 - share) * face) for share in BLUR_SHARES)
        return np.asarray(np.any([(miss.max(axis=2) < 1).any(axis=1) for miss in misses], axis=0))


def _light_and_tints(tones: Picture) -> Picture:
    blue, green, red = tones.astype(np.float32).T
    return np.asarray(
        np.c_[green / OWN_LIGHT_TONES, (blue - green) / OWN_TINT_TONES, (red - green) / OWN_TINT_TONES]
    )
