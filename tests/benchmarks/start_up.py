"""How soon the commands that need no vision answer: python -m tests.benchmarks.start_up"""

import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.processes import conclude, measure

BUDGET_S = 0.5
RUNS = 9


def target(name, *arguments):
    costs = [measure("api.cli", name, *arguments) for _ in range(RUNS)]
    cpu_s, wall_s = median(cost.cpu_s for cost in costs), median(cost.wall_s for cost in costs)
    return f"{name}: {cpu_s:.2f} s CPU, {wall_s:.2f} s wall (under {BUDGET_S})", wall_s < BUDGET_S


def main():
    with tempfile.TemporaryDirectory() as folder:
        question = Path(folder, "jump.json")
        question.write_text('{"creatures": 3, "margin_mm": 14}')
        conclude(target("--help"), target("rules", "jump", question))


if __name__ == "__main__":
    main()
