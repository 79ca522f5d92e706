"""`judge` against stock, decoding alone and all cores: python -m tests.benchmarks.judge_clips FOLDER..."""

import argparse
from pathlib import Path

from api.cli.batch import usable_cores
from tests.benchmarks.processes import conclude, judge, measure, reference

TIMES_STOCK = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="hold the .mp4 clips")
    parser.add_argument("--flips", action="store_true", help="time `flip` too")
    parser.add_argument("--first", type=int, help="use only so many of them")
    arguments = parser.parse_args()
    clips = sorted(clip for folder in arguments.folders for clip in folder.glob("*.mp4"))
    files = clips[: arguments.first] or parser.error("no clips there")

    judge(files[:1])  # fetches the hand models, if need be, outside the timing
    costs = {
        "decoding alone": reference("decode", files),
        "stock": reference("stock", files),
        "judge --jobs 1": judge(files, "--jobs", 1),
        f"judge, {usable_cores()} cores": judge(files),
    }
    decoding, stock, alone, together = costs.values()
    frames = int(decoding.output)
    print(f"{len(files)} clips, {frames} frames, {len(alone.outcomes)} verdicts")
    for name, cost in costs.items():
        per_frame_ms = 1000 * cost.cpu_s / frames
        print(f"{name:18}{cost.cpu_s:7.1f} s CPU{per_frame_ms:7.2f} ms a frame{cost.wall_s:7.1f} s wall")
    print(f"all cores finish {alone.wall_s / together.wall_s:.2f} times as soon as one")
    ratios = {"judge": stock.cpu_s / max(alone.cpu_s, together.cpu_s)}
    if arguments.flips:
        ratios["flip"] = stock.cpu_s / measure("api.cli", "flip", *files, "--json").cpu_s
    conclude(
        *(
            (f"{name} is {ratio:.2f} times as fast as stock (at least {TIMES_STOCK})", ratio >= TIMES_STOCK)
            for name, ratio in ratios.items()
        ),
        ("all cores print the same as one, in the same order", together.output == alone.output),
    )


if __name__ == "__main__":
    main()
