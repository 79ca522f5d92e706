"""Dart Throw, and any card that is thrown from three feet (P2): by which way it came into the picture."""

from dataclasses import replace

import numpy as np

from vision.games.flip.measuring import MeasuredFlip


def with_direction(flip: MeasuredFlip) -> MeasuredFlip:
    """Only a course that some frame bears out gives one."""
    fall, rest_mm = flip.arrival.fall, flip.arrival.falls.rest_mm
    if not fall.glimpses or fall.support < flip.arrival.falls.from_above.support:
        return flip
    back_mm = fall.start_mm[:2] - rest_mm
    return replace(flip, came_from=back_mm / np.linalg.norm(back_mm))
