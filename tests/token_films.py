"""Films of a token amid play, each with its entry for a truth.json. Tuning used only seeds below 5000."""

from itertools import cycle, islice

import numpy as np

from fixtures.generator.play_film import film_play, whole_table_camera
from fixtures.generator.token_play import FOLDS, NO_FOLDS, TokenPlay, near_camera
from tests.generated import stock

FRAME_S = 0.1  # the live table looks no oftener, and the frames between would take most of the time


def film_folds(number, seed):
    """Three folds in a row: from flat on a whole table, or from any count under a nearer camera."""
    rng = np.random.default_rng([seed, number, *b"folds"])
    near = number % 3 > 0
    camera = near_camera(rng, rng.uniform(1.3, 2.8)) if near else whole_table_camera(rng)
    folds = int(rng.choice([0, 0, 1, 2, 3])) if near else 0
    play = TokenPlay(stock(seed), rng, 40, folds, [FOLDS[each] for each in rng.integers(2, size=3)], 1)
    return filmed(seed, rng, play, camera, folds)


def film_no_folds(number, seed):
    """A minute in which a token of up to four folds is handled in every way but folding."""
    rng = np.random.default_rng([seed, number, *b"no folds"])
    folds = number % 5
    near = folds > 3 or number % 2
    camera = near_camera(rng, rng.uniform(1.3, 2.8)) if near else whole_table_camera(rng)
    deeds = islice(cycle(NO_FOLDS[each] for each in rng.permutation(len(NO_FOLDS))), 30)
    return filmed(seed, rng, TokenPlay(stock(seed), rng, 60, folds, deeds, 2), camera, folds)


def filmed(seed, rng, play, camera, folds, frame_s=FRAME_S):
    """(the token's truth, frames)."""

    def at_px(at_mm):
        return camera.project(np.array([*at_mm, 0])).round(1).tolist()

    deeds = [
        {"deed": str(each.deed), "from_s": round(each.from_s, 2), "to_s": round(each.to_s, 2)}
        | {"folds": each.folds, "at_px": at_px(each.at_mm)}
        for each in play.done
        if each.from_s < play.length_s
    ]
    truth = {"folds": folds, "at_px": at_px(play.start.middle_mm), "deeds": deeds}
    truth["px_per_mm"] = round(camera.px_per_mm, 2)
    return truth, film_play(stock(seed), rng, play, camera, frame_s)
