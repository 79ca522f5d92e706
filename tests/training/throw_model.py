"""Fits vision/throws/causes.json to labelled rows of features."""

import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from vision.throws.causes import Belief, Cause, Fork, Model, Prior
from vision.throws.features import Features

BY_ITSELF = (Cause.FLICKED, Cause.DROPPED, Cause.TOSSED)
PRIORS = {Cause.FLICKED: Prior.NONE, Cause.DROPPED: Prior.ANNOUNCED, Cause.TOSSED: Prior.ANNOUNCED}

# For each fork, the features that physics says speak for a yes, and those that speak against.
LAYOUT = (
    "crosswise_cards printed_cards edge_chance card_at_start steadied_s",
    "askew_share first_gap_mm cards_behind cards_beside game_crosswise_share",
)
LEAVING = "lain_s shot_frames launch_likeness", "leaving_s drawn_back_mm bare_after_s hand_left_share"
COURSE = "course_share course_frames start_likeness", "missing_s way_s"
TRACK = "way_hand_gap_mm", "flat_s escorted_share"
HAND = (
    "hand_gap_mm",
    "arm_followed_share touched_share hidden_share crowded_share joined_share arm_there_share",
)
FALL = (
    "glimpsed_mm_s off_rest_cards border_gap_mm",
    "narrowest_share slowness filmed_share origin_likeness withdrawn_cards",
)
PROOFS = "held_mm turned_over"  # which are looked for only where a drop is awaited
SIGNS = {
    Fork.START: [LAYOUT],
    Fork.FLEW_OFF: [LAYOUT, LEAVING, TRACK, ("course_frames unread_landings", "filmed_share")],
    Fork.BY_ITSELF: [
        LAYOUT,
        LEAVING,
        TRACK,
        HAND,
        COURSE,
        ("", "filmed_share origin_likeness other_landings"),
    ],
    Fork.FLICKED: [LAYOUT, LEAVING, COURSE, ("toss_lead_frames", "aside_mm filmed_share origin_likeness")],
    Fork.ITS_OWN: [COURSE, ("launch_likeness", "origin_likeness other_landings flat_s escorted_share")],
    Fork.DROPPED: [
        TRACK,
        HAND,
        FALL,
        (f"fall_frames {PROOFS}", "toss_lead_frames rise_lead_frames"),
    ],
    Fork.TOSSED: [TRACK, HAND, FALL, ("aloft_frames", "")],
    Fork.UNCOVERED: [("arm_there_share hidden_share", "flat_s origin_likeness")],
}
HAND_MODELS = ("hand_gap_mm", "way_hand_gap_mm")
UNSEEN_IS_FAR = (*HAND_MODELS, "lain_s", "narrowest_share")
HANDLESS_WEIGHT = 0.3  # of each row again, as if the hand model had found nothing: a real hand may elude it
ASIDE_WEIGHT, HIDDEN_SHARE = 0.15, 0.15  # the weight of a row on which no call hangs
TOSS_WEIGHT = 0.2  # to take a toss for the flip that was announced is a small fault
JUMP_WEIGHT = 2.0  # to take a jump for it is not, and few jumps are read that way
PLAY = ("idle-", "game-")
KNOT_COUNT, TAIL_SHARE = 4, 0.02
# A drawn hand's fingertip lies right on its card, and a real one's landmarks may be a finger's width off.
KNOTS = dict.fromkeys(HAND_MODELS, (25.0, 70.0, 150.0)) | {"crowded_share": (0.03, 0.12, 0.2, 0.35)}
KNOTS |= {
    "way_s": (0.6, 1.0, 1.5, 4.0),
    "missing_s": (0.15, 0.4, 0.8, 2.0),
    "joined_share": (0.02, 0.08, 0.16, 0.3),
}
KNOTS |= dict.fromkeys(("fall_frames", "aloft_frames"), (0.0, 1.5, 3.0, 6.0))
KNOTS |= dict.fromkeys(("card_at_start", "askew_share", "game_crosswise_share"), (0.0, 1.0))
KNOTS |= dict.fromkeys(("cards_behind", "cards_beside"), (0.0, 1.0, 2.0)) | {"edge_chance": (0.0, 0.75, 1.0)}
KNOTS |= {"lain_s": (0.0, 0.3, 0.6), "first_gap_mm": (0.0, 22.0, 45.0, 70.0)}
KNOTS |= {"held_mm": (0.0, 60.0, 150.0, 280.0), "border_gap_mm": (0.0, 25.0, 60.0), "turned_over": (0.0, 1.0)}
KNOTS |= {"off_rest_cards": (0.0, 0.15, 0.7, 1.5), "narrowest_share": (0.3, 0.7, 1.0, 2.0)}
KNOTS |= {"glimpsed_mm_s": (100.0, 400.0, 1000.0)}
STIFFNESS = 0.15  # the penalty on a weight's square
FOLDS = 5
# Budgets, as shares of the false candidates on films that are made to mislead.
# Any card that comes to rest is a candidate for a flip, but only one from a start is for a jump.
FALSE_CALL_SHARES = {Cause.FLICKED: 0.01, Cause.DROPPED: 0.002, Cause.TOSSED: 0.004}
IDLE_SHARES = {Cause.FLICKED: 0.032, Cause.DROPPED: 0.012, Cause.TOSSED: 0.015}
LEAST_CALL = 0.75


def fit(rows):
    """Each game's thresholds come from films that were held out."""
    chances = held_out_chances(rows)
    return {"version": 1, "thresholds": {cause: _thresholds(chances, cause) for cause in PRIORS}} | _forks(
        rows
    )


def _thresholds(chances, cause):
    false = [chance for key, chance in chances.items() if key[2:] == (cause, False)]
    call, ask = np.quantile(false, (1 - FALSE_CALL_SHARES[cause], 1 - IDLE_SHARES[cause])).round(2)
    return {"call": max(call, LEAST_CALL), "ask": ask}


def signs_at(fork):
    """1 for each feature that speaks for a yes, and -1 for each that speaks against."""
    return {
        name: sign
        for group in SIGNS[fork]
        for names, sign in zip(group, (1, -1), strict=True)
        for name in names.split()
    }


def held_out_chances(rows):
    """The highest that each movement got, by (film, throw, the game's cause, whether it had that cause)."""
    chances = defaultdict(float)
    for fold in range(FOLDS):
        held = [zlib.crc32(row["film"].encode()) % FOLDS == fold for row in rows]
        model = Model(_forks([row for row, out in zip(rows, held, strict=True) if not out]))
        chances |= best_chances([row for row, out in zip(rows, held, strict=True) if out], model)
    return chances


def best_chances(rows, model):
    chances = defaultdict(float)
    for row in rows:
        features = Features(**row["features"])
        for cause in (Cause.FLICKED,) if features.has_start else (Cause.DROPPED, Cause.TOSSED):
            if not _is_arguable(row, cause):
                key = row["film"], row["throw"], cause, row["cause"] == cause
                seen = (
                    replace(features, **dict.fromkeys(PROOFS.split())) if cause is Cause.TOSSED else features
                )
                chances[key] = max(chances[key], Belief(cause, seen, PRIORS[cause], model).chance)
    true = {(film, cause): chance for (film, _, cause, is_true), chance in chances.items() if is_true}
    # Of two landings for one launch, the referee takes the likelier.
    return {key: chance for key, chance in chances.items() if key[3] or chance > true.get(key[:3:2], 0)}


def _is_arguable(row, cause):
    """A toss or a low drop may pass for a flip, and one from an unseen start along a row is a jump (H12)."""
    if cause is not Cause.FLICKED and row["features"].get("filmed_share") == 0:
        return True  # it came during a stall, so no threshold makes it a call
    if cause is Cause.TOSSED:
        return row["cause"] in BY_ITSELF and not row["film"].startswith("dart-")
    if cause is Cause.DROPPED:
        return row["cause"] == Cause.TOSSED or (row["cause"] == cause and row["film"].startswith(PLAY))
    supposed = (
        row["features"].get("leaving_s") is None and row["cause"] == Cause.TOSSED and row["start"] is None
    )
    return row.get("passing") or supposed or _is_misread(row)


def _is_misread(row):
    """A true jump, from another time or start than its own."""
    return row["cause"] != Cause.FLICKED and _was_jump(row)


def _was_jump(row):
    return (row["throw"] or "").startswith(Cause.FLICKED)


def _forks(rows):
    counts = Counter((row["film"], row["throw"]) for row in rows)
    weighted = [(row, row.get("weight", 1) / counts[row["film"], row["throw"]] ** 0.5) for row in rows]
    weighted += [
        (row | {"features": row["features"] | dict.fromkeys(HAND_MODELS)}, HANDLESS_WEIGHT * weight)
        for row, weight in weighted
    ]
    return {"forks": {fork: _fitted(fork, weighted) for fork in Fork}}


def _answer(fork, row):
    """(yes or no, weight). The weight is 0 if the fork does not come up for that row."""
    cause, features = row["cause"], Features(**row["features"])
    if fork is Fork.START:
        return row["start"], float(row["start"] is not None)
    if not features.has_landing or fork is Fork.FLEW_OFF:
        return cause == Cause.FLICKED, float(fork is Fork.FLEW_OFF and not features.has_landing)
    in_play = row["film"].startswith(PLAY)
    match fork:
        case Fork.BY_ITSELF if features.has_start:
            # A throw that a hand hid is known by its launch. It must not teach that a hand is harmless.
            aside = in_play or (features.crowded_share or 0) > HIDDEN_SHARE
            return cause in BY_ITSELF, ASIDE_WEIGHT if cause in BY_ITSELF and aside else 1.0
        case Fork.FLICKED if features.has_start and cause in BY_ITSELF:
            return cause == Cause.FLICKED, ASIDE_WEIGHT if row["start"] and _is_misread(row) else 1.0
        case Fork.ITS_OWN if features.leaving_s is not None and not _is_misread(row):
            return cause == Cause.FLICKED, ASIDE_WEIGHT if in_play else 1.0  # there, few cards fly off
        case Fork.DROPPED if not features.has_start:
            half_tossed = in_play and cause == Cause.DROPPED  # from so low
            weight = JUMP_WEIGHT if _was_jump(row) else TOSS_WEIGHT if cause == Cause.TOSSED else 1.0
            return cause == Cause.DROPPED, 0.0 if half_tossed else weight
        case Fork.TOSSED if not features.has_start and cause != Cause.DROPPED:
            return cause == Cause.TOSSED, ASIDE_WEIGHT if cause == Cause.TOSSED and in_play else 1.0
        case Fork.UNCOVERED if cause not in BY_ITSELF:
            return cause == Cause.UNCOVERED, 1.0
    return False, 0.0


def _fitted(fork, weighted):
    answered = ((row, weight, *_answer(fork, row)) for row, weight in weighted)
    cases = [(row, weight * share, answer) for row, weight, answer, share in answered if share]
    rows, weights, answers = (np.array(each) for each in zip(*cases, strict=True))
    curves = {
        name: _Curve(name, sign, np.array([row["features"].get(name) for row in rows], float))
        for name, sign in signs_at(fork).items()
    }
    columns = np.column_stack([*(curve.columns for curve in curves.values()), np.ones(len(rows))])
    bounds = [*(bound for curve in curves.values() for bound in curve.bounds), (None, None)]
    stiffness = STIFFNESS * (np.arange(len(bounds)) < len(bounds) - 1)

    def loss(fitted):
        odds = columns @ fitted
        misfit = weights @ (np.logaddexp(0, odds) - answers * odds) + stiffness @ fitted**2
        return misfit, columns.T @ (weights * (expit(odds) - answers)) + 2 * stiffness * fitted

    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x
    *parts, [prior] = np.split(fitted, np.cumsum([len(curve.bounds) for curve in curves.values()]))
    stored = {name: curve.stored(part) for (name, curve), part in zip(curves.items(), parts, strict=True)}
    return {"prior": round(prior, 2), "curves": stored}


class _Curve:
    """One feature's term: straight between knots, never turning back, and 0 on average where it is seen."""

    def __init__(self, name, sign, values):
        self._unseen_is_far = name in UNSEEN_IS_FAR
        values = np.nan_to_num(values, nan=KNOTS[name][-1]) if self._unseen_is_far else values
        seen = values[~np.isnan(values)]
        ends = np.quantile(seen, (TAIL_SHARE, 1 - TAIL_SHARE)) if len(seen) else (0, 0)
        self._knots = np.unique(np.linspace(*ends, KNOT_COUNT).round(2)).tolist()
        self._knots, self._sign = KNOTS.get(name, self._knots), sign
        self._means = self._ramps(seen).sum(axis=0) / max(len(seen), 1)
        self.columns = np.c_[np.nan_to_num(self._ramps(values) - self._means), np.isnan(values)]
        self.bounds = [(0, None)] * (len(self._knots) - 1) + [(None, None)]

    def stored(self, fitted):
        adds = (self._ramps(np.array(self._knots)) - self._means) @ fitted[:-1]
        unseen = adds[-1] if self._unseen_is_far else fitted[-1]
        return {"at": list(self._knots), "adds": adds.round(2).tolist(), "unseen": round(unseen, 2)}

    def _ramps(self, values):
        ramps = [((values - low) / (high - low)).clip(0, 1) for low, high in pairwise(self._knots)]
        return self._sign * np.reshape(ramps, (len(ramps), len(values))).T
