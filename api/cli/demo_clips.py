"""The clips that `demo` judges."""

from pathlib import Path

# pyproject.toml puts the same in the wheel.
NAMES = ("glove-clears.mp4", "close-fail.mp4", "slide.mp4", "mid-game.mp4")
FLIP_NAME, FOLD_NAME = "orb-flip.mp4", "fold.mp4"

IN_A_WHEEL = Path(__file__).parent / "clips"
IN_A_CHECKOUT = Path(__file__).parents[2] / "fixtures" / "clips"


def demo_clips() -> list[Path]:
    """A cleared jump, a near miss, an illegal slide, and a jump in the middle of a game."""
    return [_bundled(name) for name in NAMES]


def flip_clip() -> Path:
    """A Chaos Orb lands on two cards."""
    return _bundled(FLIP_NAME)


def fold_clip() -> Path:
    """A flat token is picked up, and laid back folded."""
    return _bundled(FOLD_NAME)


def _bundled(name: str) -> Path:
    return (IN_A_WHEEL if IN_A_WHEEL.is_dir() else IN_A_CHECKOUT) / name
