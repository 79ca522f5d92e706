"""Judging the generator's scenes. Training and tuning used only seeds below 10000."""

from functools import cache

import numpy as np

from fixtures.generator.film import Film
from fixtures.generator.folds import fold_still
from fixtures.generator.jumps import write_script
from fixtures.generator.midgame import MidgameFilm
from fixtures.generator.play import Play
from fixtures.generator.play_film import film_play
from fixtures.generator.stills import card_still, random_camera
from fixtures.generator.stock import Stock
from fixtures.generator.traits import random_traits
from tests.grading import calls_and_questions, judge_pictures
from vision.detect.cards.card import area, overlap, shared_area
from vision.detect.cards.finder import find_cards
from vision.games.folds.counter import count_folds
from vision.table.lane import shown

SEED = 10000
MATCH_OVERLAP = 0.85
WHOLE_SHARE = 0.9


@cache
def stock(seed):
    return Stock(seed)


def film_jump(number, kind, seed=SEED, *, midgame=False, traits=None, **hand):
    """(true attempts, frames, what is hard about the picture).

    A `midgame` jump has three or four random traits, and one that is given `traits` has just those.
    `hand` may set `skin` and `glove`.
    """
    rng = np.random.default_rng([seed, number])
    if midgame or traits is not None:
        film = MidgameFilm(stock(seed), rng, kind, random_traits(rng, kind) if traits is None else traits)
        vars(film.script).update(hand)
        return film.truth, film.frames(), [str(trait) for trait in film.traits]
    script = write_script(stock(seed), rng, kind)
    vars(script).update(hand)
    film = Film(stock(seed), rng, script)
    return script.truth, film.frames(), film.looks


def judge_jump(number, kind, seed=SEED, **options):
    """As `film_jump`, with the calls in place of the frames."""
    truth, frames, looks = film_jump(number, kind, seed, **options)
    return truth, calls_and_questions(judge_pictures(frames))[0], looks


def film_minute(number, seed=SEED, length_s=60):
    """(script, frames) of ordinary play. Each number is another table."""
    rng = np.random.default_rng([seed, number, *b"play"])
    play = Play(stock(seed), rng, length_s)
    return play, film_play(stock(seed), rng, play)


def count_token(number, case, seed=SEED):
    """(true folds, folds counted). None stands for "cannot tell"."""
    still = fold_still(stock(seed), np.random.default_rng([seed, number]), case)
    return still.folds, count_folds(still.picture, still.at_px).folds


def find_in_still(number, seed=SEED):
    """(corner error in mm, or None if missed, for each whole card; how many false cards)."""
    rng = np.random.default_rng([seed, number])
    still = card_still(stock(seed), rng, random_camera(rng, (960, 720), np.exp(rng.uniform(0.1, 1.3))))
    found = [card.corners_px for card in find_cards(still.picture)]
    errors_mm = []
    for card in still.cards:
        if card.visible_share > WHOLE_SHARE and shown(still.picture, card.corners_px).all():
            best = max(found, key=lambda corners: overlap(corners, card.corners_px), default=None)
            matched = best is not None and overlap(best, card.corners_px) >= MATCH_OVERLAP
            errors_mm.append(_corner_error_mm(best, card.corners_px) if matched else None)
    on_cards = [
        sum(shared_area(corners, card.corners_px) for card in still.cards) / area(corners)
        for corners in found
    ]
    return errors_mm, sum(share < 0.5 for share in on_cards)


def _corner_error_mm(found_px, true_px):
    mean_px = np.linalg.norm(found_px[:, None] - true_px, axis=2).min(axis=0).mean()
    return float(mean_px * np.sqrt(63 * 88 / area(true_px)))
