"""`judge` on a long wait and then one jump: python -m tests.benchmarks.still_table"""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.processes import conclude, judge, measure, reference

TIMES_DECODING = 1.4


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "still.mp4")
        measure("tests.benchmarks.long_recordings", "still", recording, minutes)
        decoding, judging = reference("decode", [recording]), judge([recording])
    print(
        f"{int(decoding.output)} frames: decoding alone {decoding.cpu_s:.1f} s CPU, judge {judging.cpu_s:.1f}"
    )
    ratio = judging.cpu_s / decoding.cpu_s
    conclude(
        (f"judge costs {ratio:.2f} times decoding alone (at most {TIMES_DECODING})", ratio <= TIMES_DECODING),
        (f"the one jump is called cleared: {judging.outcomes}", judging.outcomes == ["cleared"]),
    )


if __name__ == "__main__":
    main()
