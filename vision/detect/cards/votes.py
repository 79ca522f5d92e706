"""How a cell of the picture states the whole outline of the card that it shows a bit of.

A vote is the way to the card's middle, its size, and its two half axes u and v. As complex numbers, those
go in as u² + v² and u²v², which are the same whichever corner comes first, and so change smoothly as
the card turns.
"""

import numpy as np

from vision.pictures import Pixels

CELL_PX = 8
UNIT_PX = 26.0  # about half a card, as the network sees it


def cell_middles_px(rows: int, columns: int) -> Pixels:
    return np.asarray((np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5) * CELL_PX - 0.5)


def encoded(corners_px: Pixels, cells_px: Pixels) -> Pixels:
    """(..., 4, 2) outlines to the (..., 7) votes that the cells at (..., 2) should give for them."""
    corners = corners_px @ np.array([1, 1j])
    u, v = corners @ np.array([-1, 1, 1, -1]) / 4, corners @ np.array([-1, -1, 1, 1]) / 4
    size_px = np.sqrt(np.abs(u * v)) + 1e-6
    total, product = (u**2 + v**2) / size_px**2, (u * v) ** 2 / size_px**4
    shape = np.stack([np.log(size_px / UNIT_PX), total.real, total.imag, product.real, product.imag], axis=-1)
    return np.concatenate([(corners_px.mean(axis=-2) - cells_px) / UNIT_PX, shape], axis=-1)


def decoded(middle_px: Pixels, shape: Pixels) -> Pixels:
    """The outline about a middle, from the last five terms of a vote."""
    total, product = complex(*shape[1:3]), np.exp(1j * np.arctan2(shape[4], shape[3]))
    u, v = np.sqrt((total + np.array([1, -1]) * np.sqrt(total**2 - 4 * product)) / 2)
    corners = np.array([-u - v, u - v, u + v, v - u]) * UNIT_PX * np.exp(shape[0])
    return np.asarray(middle_px + np.c_[corners.real, corners.imag])
