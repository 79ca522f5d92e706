"""The part of a picture that is to be looked at. It loads no vision library."""

from dataclasses import dataclass

LEAST_SHARE = 0.02


@dataclass(frozen=True, slots=True)
class Crop:
    """In fractions of the picture's width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @classmethod
    def typed(cls, text: str) -> "Crop":
        """Raises ValueError, with the remedy."""
        try:
            left, top, right, bottom = map(float, text.split(","))
        except ValueError:
            raise ValueError("give four numbers with commas between, such as 0.5,0,1,0.5") from None
        if not all(0 <= each <= 1 for each in (left, top, right, bottom)):
            raise ValueError("give fractions of the picture from 0 to 1, not pixels or percentages")
        if min(right - left, bottom - top) < LEAST_SHARE:
            raise ValueError("give the top left corner and then the bottom right, with room between them")
        return cls(left, top, right, bottom)
