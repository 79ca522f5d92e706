"""The clips that `demo` judges."""

from pathlib import Path

NAMES = ("glove-clears.mp4", "close-fail.mp4", "slide.mp4")  # pyproject.toml puts the same in the wheel

IN_A_WHEEL = Path(__file__).parent / "clips"
IN_A_CHECKOUT = Path(__file__).parents[2] / "fixtures" / "clips"


def demo_clips() -> list[Path]:
    """A cleared jump, a near miss and an illegal slide."""
    folder = IN_A_WHEEL if IN_A_WHEEL.is_dir() else IN_A_CHECKOUT
    return [folder / name for name in NAMES]
