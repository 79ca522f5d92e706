"""Peak memory of `judge --out` at 1080p, and ten times as long: python -m tests.benchmarks.judge_memory"""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.processes import conclude, judge, measure

BUDGET_MB = 450
SAME_WITHIN = 1.1


def peak_mb(jumps):
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "jumps.mp4")
        # In a process of its own: a child's peak starts from its parent's.
        measure("tests.benchmarks.long_recordings", "jumps", recording, jumps)
        cost = judge([recording], "--out", folder)
    print(f"{jumps:3} jumps, {cost.outcomes.count('cleared')} called cleared: {cost.peak_mb:.0f} MB")
    return cost.peak_mb


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jumps", type=int, default=3, help="in the short recording")
    jumps = parser.parse_args().jumps
    short_mb, long_mb = peak_mb(jumps), peak_mb(10 * jumps)
    conclude(
        (f"under {BUDGET_MB} MB", max(short_mb, long_mb) < BUDGET_MB),
        (
            f"ten times the length takes {long_mb / short_mb:.2f} times the memory",
            long_mb <= SAME_WITHIN * short_mb,
        ),
    )


if __name__ == "__main__":
    main()
