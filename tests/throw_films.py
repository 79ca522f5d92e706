"""The generated films on which throws are fitted and scored. Each is rendered once, and kept in a folder."""

import json
from dataclasses import replace

import numpy as np

from fixtures.generator.film import Film
from fixtures.generator.flip_film import FlipTrait
from fixtures.generator.flips import FlipKind
from fixtures.generator.idle_film import IdleFilm
from fixtures.generator.jumps import Kind, write_script
from fixtures.generator.midgame import MidgameFilm
from fixtures.generator.rig import QHD_PX, Rig, random_rig
from fixtures.generator.traits import SURROUNDINGS, Trait, random_traits, wild_traits
from tests.generated import stock
from tests.generated_flips import FOULS, film_flip
from tests.media import encode

# The quickest preset, with the deblocking that every camera's encoder has.
QUICK_H264 = {"preset": "ultrafast", "crf": "23", "x264-params": "deblock=0,0"}
# Of an odd length, so that every kind comes both on a tidy table and in mid-game.
JUMP_KINDS = [*Kind, *[Kind.CLOSE] * 4]
WILD_KINDS = [Kind.CLEAR, Kind.SHORT, Kind.CLEAR, Kind.ON_CARD, Kind.SAIL]
HARD_STARTS = [Trait.COVERED, Trait.START_OUTSIDE, Trait.COVERED, Trait.MID_FLIGHT, Trait.COVERED]
FLIP_KINDS = [*FlipKind, FlipKind.CLOSE, FlipKind.CLOSE, FlipKind.HIT]  # so 110 films hold 100 flips
THROW_KINDS = [FlipKind.HIT, FlipKind.MISS, FlipKind.CLOSE, FlipKind.MISS, FlipKind.SEVERAL, FlipKind.PUSHED]
THROW_KINDS += [FlipKind.HIT]
TUMBLER_KINDS = [*THROW_KINDS, FlipKind.MISS, FlipKind.HIT, FlipKind.LOW, FlipKind.FLAT]
SHOWN_KINDS = [
    FlipKind.HIT,
    FlipKind.MISS,
    FlipKind.FLAT,
    FlipKind.HIT,
    FlipKind.MISS,
    FlipKind.LOW,
    FlipKind.HIT,
]
ALONE_EVERY = 10
SLOWED_EVERY = 12  # of the flips, and of the wild jumps
GAME_S = 30


def jump(number, seed):
    """Every other one is wild. The rest are by turns tidy and in mid-game."""
    rng = np.random.default_rng([seed, number, *b"jump"])
    kind = JUMP_KINDS[number // 2 % len(JUMP_KINDS)]
    if number % 2:
        kind = WILD_KINDS[number // 2 % len(WILD_KINDS)]
        traits, rig = wild_traits(rng), random_rig(rng)
        rig = Rig(QHD_PX, slowness=4) if number % (2 * SLOWED_EVERY) == 1 else rig
        film = MidgameFilm(stock(seed), rng, kind, traits, rig)
        return film, [kind, "wild", *film.traits, *film.rig.traits], {"attempts": film.truth}
    if number % 4 or kind is Kind.LAYING_OUT:  # a tidy one of those would last a minute
        film = MidgameFilm(stock(seed), rng, kind, random_traits(rng, kind))
        return film, [kind, "midgame", *film.traits], {"attempts": film.truth}
    script = write_script(stock(seed), rng, kind)
    film = Film(stock(seed), rng, script)
    return film, [kind, "tidy", *film.looks], {"attempts": script.truth}


def lob(number, seed):
    """A jump that flies high, from a start that is hard to see."""
    rng = np.random.default_rng([seed, number, *b"lob"])
    traits = [Trait.LOBBED, HARD_STARTS[number % len(HARD_STARTS)]]
    traits += [each for each in (Trait.BATTLEFIELD, Trait.MAT_NEAR_EDGE, Trait.GRABBED) if rng.random() < 0.4]
    film = MidgameFilm(stock(seed), rng, Kind.CLEAR, traits, Rig(QHD_PX, handheld=rng.random() < 0.3))
    return film, [Kind.CLEAR, *traits], {"attempts": film.truth}


def flip(number, seed, kinds=FLIP_KINDS, also=()):
    """Every other one has any rig. A foul has a plain one, as it must be seen (H10)."""
    rng, kind = np.random.default_rng([seed, number, *b"rig"]), kinds[number % len(kinds)]
    rig = replace(random_rig(rng), handheld=False) if number % 2 and kind not in FOULS else Rig()
    if number % SLOWED_EVERY == 1:
        rig = Rig(QHD_PX, slowness=int(rng.choice([2, 4, 4, 8])))
    film = film_flip(number, kind, seed, rig=rig, also=also)
    return film, [kind, *film.traits, *rig.traits], {"attempts": [], "flip": film.truth}


def tumbler(number, seed):
    """A flip on which only the side that lies uppermost counts, so some have the table to themselves."""
    return flip(number, seed, TUMBLER_KINDS, [FlipTrait.ALONE] if number % ALONE_EVERY == 0 else [])


def again(number, seed):
    """A flip of a card that is first picked up from the table, as in practice."""
    return flip(number, seed, THROW_KINDS, [FlipTrait.FROM_TABLE])


def aside(number, seed):
    """A flip at the side of the picture, where a hand that moves a card is often out of sight."""
    return flip(number, seed, THROW_KINDS, [FlipTrait.OFF_CENTRE])


def dart(number, seed):
    """Any throw from three feet."""
    return flip(number, seed, THROW_KINDS, [FlipTrait.FROM_AFAR])


def shown(number, seed):
    """A flip whose release is in the picture. Of those that are too flat, every other makes half a turn."""
    kind = SHOWN_KINDS[number % len(SHOWN_KINDS)]
    half = [FlipTrait.HALF_TURN] if kind is FlipKind.FLAT and number // len(SHOWN_KINDS) % 2 else []
    film = film_flip(number, kind, seed, [FlipTrait.HANDHELD] if number % 3 == 0 else [], also=half)
    return film, [kind, *film.traits], {"attempts": [], "flip": film.truth}


def idle(number, seed):
    """By turns on a jump's table and on a flip's."""
    rng = np.random.default_rng([seed, number, *b"idle"])
    rig = random_rig(rng)
    if number % 2:
        traits = [FlipTrait.RELEASE_UNSEEN] if rng.random() < 0.6 else []
        scene = film_flip(number, FlipKind.HIT, seed, traits, rig)
        film, name = IdleFilm.among_permanents(stock(seed), rng, scene), "among_permanents"
    else:
        traits = [trait for trait in SURROUNDINGS if rng.random() < 0.45]
        scene = MidgameFilm(stock(seed), rng, Kind.CLEAR, traits, rig)
        film, name = IdleFilm.before_a_row(stock(seed), rng, scene), "before_a_row"
    return film, [name, *rig.traits], {"attempts": [], "length_s": film.play.length_s}


def game(number, seed):
    rng = np.random.default_rng([seed, number, *b"game"])
    film = IdleFilm.of_a_game(stock(seed), rng, replace(random_rig(rng), size_px=QHD_PX), GAME_S)
    return film, ["game", *film.rig.traits], {"attempts": [], "length_s": GAME_S}


SCRIPTS = {each.__name__: each for each in (jump, lob, flip, again, aside, tumbler, dart, shown, idle, game)}


def kept(folder, script, number, seed):
    """(path, its entry for a truth.json). The entry also has every card's `movements`."""
    path = folder / f"{script}-{seed}-{number:03}.mp4"
    if not (labels := path.with_suffix(".json")).exists():
        folder.mkdir(parents=True, exist_ok=True)
        film, traits, truth = SCRIPTS[script](number, seed)
        encode(path, film.frames(), options=QUICK_H264)
        entry = {"file": path.name, "kind": "+".join(traits), **truth, "movements": film.movements}
        labels.write_text(json.dumps(entry), encoding="utf-8")
    return path, json.loads(labels.read_text(encoding="utf-8"))
