"""Chaos Orb and Falling Star: let go a foot above the table, to turn over on the way down (O1, O2)."""

from dataclasses import replace

from vision.games.flip.measuring import MeasuredFlip
from vision.games.flip.release import find_release
from vision.games.flip.turn import turned_over
from vision.throws.features import Features


def with_height_and_turn(flip: MeasuredFlip) -> MeasuredFlip:
    release = find_release(flip.change, flip.arrival)
    turned = turned_over(flip.change, flip.arrival, release) if flip.orb else None
    seen = Features(held_mm=release.least_mm if release else None, turned_over=turned)
    return replace(flip, arrival=flip.arrival.knowing(seen), release=release, turned_over=turned)
