"""The clips that `demo` judges."""

from pathlib import Path

# pyproject.toml puts the same in the wheel.
NAMES = ("glove-clears.mp4", "close-fail.mp4", "slide.mp4", "mid-game.mp4")

IN_A_WHEEL = Path(__file__).parent / "clips"
IN_A_CHECKOUT = Path(__file__).parents[2] / "fixtures" / "clips"


def demo_clips() -> list[Path]:
    """A cleared jump, a near miss, an illegal slide, and a jump in the middle of a game."""
    folder = IN_A_WHEEL if IN_A_WHEEL.is_dir() else IN_A_CHECKOUT
    return [folder / name for name in NAMES]
