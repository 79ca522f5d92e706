"""The memory of `serve` as one phone after another films: python -m tests.benchmarks.changing_phones"""

import argparse
import tempfile

import numpy as np
import psutil

from tests.benchmarks.processes import conclude
from tests.benchmarks.stand_ins import as_chunks, at_30_fps, film_with_a_new_phone
from tests.media import clip
from tests.serving import ProcessServer, wait_for

BUDGET_MB, FLAT_MB = 450, 30


def wait_until_idle(server):
    """No table changes its phone while a replay is still being made."""
    process = psutil.Process(server.process.pid)
    wait_for(lambda: process.cpu_percent(0.5) < 5, "the server to go idle")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=50)
    phones = parser.parse_args().phones
    chunks, sizes_mb = as_chunks(at_30_fps(clip("glove-clears.mp4", 1.0))), []
    with tempfile.TemporaryDirectory() as folder, ProcessServer(folder, real=True) as server:
        for _ in range(phones):
            film_with_a_new_phone(server, chunks)
            server.api.get("/view", params={"hold": True})
            wait_until_idle(server)
            sizes_mb.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        print(f"{len(server.verdicts())} verdicts; MB:", *(f"{each:.0f}" for each in sizes_mb))
    quarter = max(phones // 4, 1)
    early_mb, late_mb = np.median(sizes_mb[quarter : 2 * quarter]), np.median(sizes_mb[-quarter:])
    conclude(
        (f"at most {max(sizes_mb):.0f} MB (under {BUDGET_MB})", max(sizes_mb) < BUDGET_MB),
        (
            f"from {early_mb:.0f} MB in the second quarter to {late_mb:.0f} in the last",
            late_mb - early_mb < FLAT_MB,
        ),
    )


if __name__ == "__main__":
    main()
