"""An outline held against a card's known size: how ill it fits, and where its hidden sides must lie."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from calibration.fit import CARD_MM
from vision.detect.cards.card import Card
from vision.detect.cards.patches import SQUARE, side_lengths
from vision.pictures import Millimetres, Pixels

SLEEVE_EXTRA_MM = 3.0
SUPPOSED_SIGMA_MM = 2.0  # of a hidden side that is put where the opposite one implies
OUTWARDS = np.array([-1j, 1, 1j, -1])  # from each side of an upright card, as complex numbers


class Ruler(Protocol):
    def to_mm(self, points_px: Pixels, /) -> Millimetres: ...

    def to_px(self, points_mm: Millimetres, /) -> Pixels: ...


@dataclass(frozen=True)
class CardRuler:
    """Millimetres on the table round a whole card, going by that card alone."""

    card: Card

    def to_mm(self, points_px: Pixels) -> Millimetres:
        return np.asarray((points_px - self.card.corners_px.mean(axis=0)) @ np.linalg.inv(self._px_per_mm))

    def to_px(self, points_mm: Millimetres) -> Pixels:
        return np.asarray(points_mm @ self._px_per_mm + self.card.corners_px.mean(axis=0))

    @cached_property
    def _px_per_mm(self) -> Pixels:
        return np.asarray((SQUARE - 0.5).T @ self.card.corners_px / size_mm(self.card)[:, None])


def size_mm(card: Card) -> Millimetres:
    return np.asarray(CARD_MM + SLEEVE_EXTRA_MM * card.sleeved)


@dataclass(frozen=True, eq=False)
class Sizing:
    """A card on the table, in its own axes. Points are complex numbers, and arrays go by side."""

    card: Card
    ruler: Ruler
    ruler_sigma: float  # as a share of any length
    middle_mm: complex
    heading: complex
    corners_mm: NDArray[np.complex128]

    @classmethod
    def of(cls, card: Card, ruler: Ruler, ruler_sigma: float) -> "Sizing":
        corners_mm = ruler.to_mm(card.corners_px)
        lengths_mm = side_lengths(corners_mm)
        if lengths_mm[::2].sum() > lengths_mm[1::2].sum():  # foreshortening passed a long side off as short
            card = card.quarter_turned()
            corners_mm = ruler.to_mm(card.corners_px)
        corners = corners_mm @ np.array([1, 1j])
        sides = _next(corners) - corners
        heading = np.exp(1j * np.angle((sides * np.abs(sides) / (1j * OUTWARDS)) @ card.side_sigmas_mm**-2))
        return cls(card, ruler, ruler_sigma, corners.mean(), heading, (corners - corners.mean()) / heading)

    @property
    def misfit(self) -> float:
        """Half a chi-square, of its size and its squareness."""
        return float(((self._lacking_mm**2 + self._askew_mm**2) / self._pair_variances).sum() / 4)

    def completed(self) -> Card:
        """Each side gives way to a card's size and squareness, by how vague it is."""
        sigmas_mm = self.card.side_sigmas_mm
        shares = sigmas_mm**2 / self._pair_variances
        reaches_mm, askew_mm = self._reaches_mm + shares * self._lacking_mm, self._askew_mm * (1 - shares)
        corners_mm = OUTWARDS * (reaches_mm - askew_mm / 2) + np.roll(
            OUTWARDS * (reaches_mm + askew_mm / 2), 1
        )
        remaining_mm = np.minimum(sigmas_mm, np.maximum(sigmas_mm * np.sqrt(1 - shares), SUPPOSED_SIGMA_MM))
        return replace(self.card, corners_px=self._to_px(corners_mm), side_sigmas_mm=remaining_mm)

    def guesses_px(self) -> list[Pixels]:
        """Outlines of a card's size: about its middle, and both ways round from its crispest corner."""
        anchor = np.argmin(self.card.side_sigmas_mm + np.roll(self.card.side_sigmas_mm, 1))
        upright, crosswise = (
            (SQUARE - 0.5) * size_mm(self.card)[::way] @ np.array([1, 1j]) for way in (1, -1)
        )
        anchored = (each + self.corners_mm[anchor] - each[anchor] for each in (upright, crosswise))
        return [self._to_px(each) for each in (upright, *anchored)]

    @cached_property
    def _reaches_mm(self) -> Millimetres:
        return np.asarray(((self.corners_mm + _next(self.corners_mm)) / 2 / OUTWARDS).real)

    @property
    def _lacking_mm(self) -> Millimetres:
        return np.asarray(
            size_mm(self.card)[[1, 0, 1, 0]] - self._reaches_mm - self._reaches_mm[[2, 3, 0, 1]]
        )

    @property
    def _askew_mm(self) -> Millimetres:
        return np.asarray(((_next(self.corners_mm) - self.corners_mm) / OUTWARDS).real)

    @cached_property
    def _pair_variances(self) -> Millimetres:
        variances = self.card.side_sigmas_mm**2
        return np.asarray(
            variances + variances[[2, 3, 0, 1]] + (self.ruler_sigma * CARD_MM[[1, 0, 1, 0]]) ** 2
        )

    def _to_px(self, points_mm: NDArray[np.complex128]) -> Pixels:
        on_table_mm = self.middle_mm + self.heading * points_mm
        return self.ruler.to_px(np.column_stack([on_table_mm.real, on_table_mm.imag]))


def _next(corners: NDArray[np.complex128]) -> NDArray[np.complex128]:
    return corners[[1, 2, 3, 0]]
