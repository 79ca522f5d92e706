"""Filming and grading the generator's flips. Tuning used only seeds below 7000."""

import math

import numpy as np

from fixtures.generator.flip_film import FlipFilm, FlipTrait
from fixtures.generator.flips import FlipKind
from tests.generated import stock
from vision.detect.cards.card import area

SEED = 7000
LAUNCH_TOLERANCE_S = 0.5
FOULS = {FlipKind.LOW: "height_mm", FlipKind.FLAT: "turned_over"}  # with the fact that each one falsifies
TRAIT_SHARES = {FlipTrait.RELEASE_UNSEEN: 0.5, FlipTrait.MIDGAME: 0.25, FlipTrait.HANDHELD: 0.35}


def film_flip(number, kind, seed=SEED, traits=None, rig=None, also=()):
    """Without `traits`, it has random ones. A foul's release is then always in the picture (H10)."""
    rng = np.random.default_rng([seed, number, *b"flip"])
    chosen = [trait for trait, share in TRAIT_SHARES.items() if rng.random() < share]
    chosen = [trait for trait in chosen if not (kind in FOULS and trait is FlipTrait.RELEASE_UNSEEN)]
    return FlipFilm(stock(seed), rng, kind, [*(chosen if traits is None else traits), *also], rig)


def grade(kind, want, flips, by=None):
    """`right`, `no call`, `wrong` or `phantom`, for the flips of one clip, as their JSON has them."""
    if len(flips) > (want is not None):
        return "phantom"
    if not flips:
        return "no call" if want else "right"
    [got] = flips
    if abs(got["launch_s"] - want["launch_s"]) > LAUNCH_TOLERANCE_S:
        return "phantom"
    if got["outcome"] == "undecided":
        return "no call"
    if got["outcome"] == "illegal":
        return "right" if kind in FOULS and got["reason"] == kind else "wrong"
    if kind in FOULS and got[FOULS[kind]] is not None:
        return "wrong"
    result = (by or _by_contact)(want, got)
    return "no call" if kind in FOULS and result == "right" else result


def matched_by_rest(entry, flips):
    """A throw from afar starts out of the picture, and slow motion stretches any error in a launch's time."""
    want = entry["flip"]
    if not (want and {"from_afar", "slow_motion"} & set(entry["kind"].split("+"))):
        return flips

    def is_it(got):
        return got["launch_s"] < want["rest_s"] and (got["rest_s"] or want["rest_s"]) > want["launch_s"]

    return [got | {"launch_s": want["launch_s"]} if is_it(got) else got for got in flips]


def grade_face(kind, want, flips):
    return grade(
        kind, want, flips, lambda want, got: "right" if got["face_up"] is want["face_up"] else "wrong"
    )


def _by_contact(want, got):
    touched, unsure = (_points_under(got[name], want) for name in ("touched", "too_close"))
    unlisted = len(touched | unsure) != len(want["touched_px"])
    if len(touched) != len(got["touched"]) or (unlisted and not got["cards_unclear"]):
        return "wrong"
    return "no call" if got["too_close"] or unlisted else "right"


def _points_under(cards, want):
    """Which of the truly touched cards those are, each outline standing for the nearest that is left."""
    reach_px, found = 0.3 * math.sqrt(area(np.array(want["orb_corners_px"]))), set()
    for card in cards:
        middle_px = np.mean(card["corners"], axis=0)
        left = [(math.dist(middle_px, at), n) for n, at in enumerate(want["touched_px"]) if n not in found]
        found |= {n for away_px, n in sorted(left)[:1] if away_px < reach_px}
    return found
