"""Train networks on scenes that are rendered meanwhile, and replace the shipped ones.

python -m tests.training.train cores outline edges --minutes 12 --seed 100
"""

import argparse
import multiprocessing
import os
import time
from collections import defaultdict

import cv2
import numpy as np
import torch

from tests.training import cores, edges, fold_views, folds, outline, scenes
from tests.training.pupil import ON_GPU, Pupil
from vision.detect import networks

LESSONS = {"cores": cores, "outline": outline, "edges": edges, "folds": folds}
FIRST_HELD_OUT_SEED = 5000
PARCEL_S, SHIPPING_S = 1.0, 60.0
ROUND_STEPS, FIRST_EXAMPLES = 12, 100
WARM_UP_SHARE = 0.04
GPU_POOL_SHARE, CPU_POOL_BYTES = 0.8, 2e9


def render(names, seed, parcels):
    """A worker. It sends {name: columns of examples} for as long as it lives."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    tokens = fold_views.Renderer(seed) if names == ["folds"] else None
    stock, loaded_s = scenes.training_stock(seed), time.monotonic()
    while True:
        made, began_s = defaultdict(list), time.monotonic()
        if began_s > loaded_s + SHIPPING_S:  # so that the mistakes that it teaches from are recent ones
            networks.load.cache_clear()
            loaded_s = began_s
        while time.monotonic() < began_s + PARCEL_S:
            scene = list(tokens.records()) if tokens else scenes.still(stock, rng)
            for name in names:
                made[name] += LESSONS[name].examples(rng, scene)
        parcels.put(
            {name: list(map(np.array, zip(*rows, strict=True))) for name, rows in made.items() if rows}
        )


def hand_out(parcels, pupils):
    arrived = [parcels.get() for _ in range(parcels.qsize())]
    if ON_GPU:
        torch.cuda.synchronize()
    for parcel in arrived:
        for name, columns in parcel.items():
            pupils[name].take(columns)
    if ON_GPU:
        torch.cuda.synchronize()


def train(pupils, parcels, seconds, rate):
    began_s = shipped_s = time.monotonic()
    while (done := (time.monotonic() - began_s) / seconds) < 1:
        for _ in range(ROUND_STEPS):
            for pupil in pupils.values():
                pupil.learn(rate * min(done / WARM_UP_SHARE, 1 - done))
        hand_out(parcels, pupils)
        if time.monotonic() > shipped_s + SHIPPING_S:
            shipped_s = time.monotonic()
            ship(pupils)
    ship(pupils)


def ship(pupils):
    for pupil in pupils.values():
        pupil.ship()
        print(pupil, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=LESSONS)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--seed", type=int, required=True, help="the first worker's; the others count on")
    parser.add_argument("--rate", type=float, default=0.002)
    parser.add_argument("--workers", type=int, default=max(os.cpu_count() - 1, 1))
    options = parser.parse_args()
    if options.seed + options.workers > FIRST_HELD_OUT_SEED:
        parser.error(f"seeds from {FIRST_HELD_OUT_SEED} on are kept for the benchmarks")
    if "folds" in options.names and len(options.names) > 1:
        parser.error("folds learns from scenes of its own, so train it alone")
    parcels = multiprocessing.Queue(4 * options.workers)
    for seed in range(options.seed, options.seed + options.workers):
        multiprocessing.Process(target=render, args=(options.names, seed, parcels), daemon=True).start()
    torch.backends.cudnn.benchmark = True
    pool_bytes = GPU_POOL_SHARE * torch.cuda.mem_get_info()[0] if ON_GPU else CPU_POOL_BYTES
    pupils = {name: Pupil(name, LESSONS[name], pool_bytes / len(options.names)) for name in options.names}
    while min(pupil.examples for pupil in pupils.values()) < FIRST_EXAMPLES:
        time.sleep(PARCEL_S)
        hand_out(parcels, pupils)
    for pupil in pupils.values():
        pupil.begin()
        print(pupil, flush=True)
    train(pupils, parcels, 60 * options.minutes, options.rate)


if __name__ == "__main__":
    main()
