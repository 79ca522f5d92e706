"""Fit the odds that a followed token has been folded: python -m tests.training.fold_odds [SCENES]

Each token is seen before, and then turned, laid back in another stance, and folded once more.
Copy what it prints to vision/games/folds/shape.py whenever the fold network has been retrained.
"""

import sys

import numpy as np

from calibration.plane import Plane, Term
from fixtures.generator.camera import Camera, Sensor, through_jpeg
from fixtures.generator.motion import Place
from fixtures.generator.token_track import Folded, TokenSprite
from fixtures.generator.tokens import random_folding
from tests.generated import stock
from vision.detect.cards.patches import Pyramid
from vision.detect.networks import sigmoid
from vision.games.folds.follower import FOLDED_ODDS
from vision.games.folds.shape import THICKEST_FOLDS, Shape

SEED = 100
FOCAL_PX, VIEW_MM = 1000, 130
SCALE_SIGMA = 0.02
KINDS = ("turned", "in another stance", "folded")
RIDGE = 0.02


def examples(number):
    """(folds before, kind, evidence) for one token on one table."""
    rng = np.random.default_rng([SEED, number])
    px_per_mm = rng.uniform(0.85, 2.6)
    side_px = int(VIEW_MM * px_per_mm)
    fov_deg = np.degrees(2 * np.arctan(side_px / 2 / FOCAL_PX))
    camera = Camera((side_px, side_px), px_per_mm, rng.uniform(0, 50), rng.uniform(0, 360), fov_deg)
    table, sensor = stock(SEED).table(rng, camera, None), Sensor(rng, camera.size_px)
    card, plane = stock(SEED).card(rng, None), _plane_of(camera, rng.normal(1, SCALE_SIGMA))

    def picture(folding):
        canvas = table.copy()
        TokenSprite(Folded(card, number, folding), Place(np.zeros(2), rng.uniform(0, 7))).draw(canvas)
        return Pyramid(through_jpeg(sensor.expose(canvas.picture), 85))

    folding, at_px = random_folding(rng, 1), plane.to_px(np.zeros(2), 6.0)
    lying = picture(folding)
    for folds in range(1, THICKEST_FOLDS + 1):
        before, further = Shape.at(lying, plane, at_px, folds), random_folding(rng, folds + 1)
        if before is None or not before.next_fold_shows:
            return
        later = [picture(each) for each in (folding, random_folding(rng, folds), further)]
        for kind, pyramid in enumerate(later):
            if after := Shape.at(pyramid, plane, at_px, folds):
                yield folds, kind, after.evidence(before)
        folding, lying = further, later[-1]


def _plane_of(camera, scale):
    terms, half_px = np.zeros(len(Term)), camera.size_px[0] / 2
    terms[Term.TILT_Y] = -np.radians(camera.tilt_deg)
    terms[Term.LOG_FOCAL] = np.log(camera.focal_px / half_px)
    terms[Term.LOG_SPAN_MM] = np.log(scale * half_px / camera.px_per_mm)
    return Plane(camera.size_px, terms, np.eye(len(Term)))


def fitted(evidence, folded):
    """Logistic regression, by Newton's method."""
    weights = np.zeros(evidence.shape[1])
    for _ in range(30):
        likelihoods = sigmoid(evidence @ weights)
        curvature = (evidence.T * likelihoods * (1 - likelihoods)) @ evidence + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, evidence.T @ (folded - likelihoods) - RIDGE * weights)
    return weights


def main(scenes=150):
    rows = [row for number in range(scenes) for row in examples(number)]
    folds, kinds, evidence = map(np.array, zip(*rows, strict=True))
    weights = fitted(evidence, kinds == KINDS.index("folded"))
    print("WEIGHTS =", weights.round(2).tolist())
    asked = evidence @ weights > FOLDED_ODDS
    for kind, name in enumerate(KINDS):
        chosen = [(kinds == kind) & (folds == each) for each in np.unique(folds)]
        print(f"{name}: asked about", ", ".join(f"{asked[each].sum()} of {each.sum()}" for each in chosen))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
