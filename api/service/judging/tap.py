"""A player's tap on a picture."""

Tap = tuple[float, float]
"""(x, y) as fractions of a picture's width and height, from its top left corner."""
