"""Invented card faces, and films of tables on which it is known which lies where."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from fixtures.generator import prints, room
from fixtures.generator.camera import Camera, through_jpeg
from fixtures.generator.cards import make_card, random_sleeve
from fixtures.generator.film import FRAME_S, SIZE_PX
from fixtures.generator.motion import Place
from fixtures.generator.paint import Painter
from fixtures.generator.scene import Scene
from fixtures.generator.stills import table_outline
from fixtures.generator.tracks import Track
from tests.generated import SEED, stock
from tests.media import picture_at
from vision.detect.cards.finder import find_cards
from vision.detect.cards.patches import Pyramid
from vision.names.pool import Pool, Scan
from vision.names.sighting import Sighting
from vision.table.tapping import card_under

PITCH_MM, MIDDLE_Y_MM = 101, 330


@cache
def face(number):
    return prints.magic_face(Painter(np.random.default_rng([SEED, number, *b"face"])))


def scan_jpeg(number):
    return cv2.imencode(".jpg", face(number))[1].tobytes()


def pool_of(numbers):
    return Pool(Scan.of(f"Card {number}", None, face(number)) for number in numbers)


@cache
def scans_from_clip(name, time_s, *points_px):
    """JPEGs of the cards that lie at those points of a sample clip."""
    picture = picture_at(name, time_s)
    cards, pyramid = find_cards(picture), Pyramid(picture)
    seen = (Sighting(card_under(cards, np.array(at)), None, True, False) for at in points_px)
    return [cv2.imencode(".jpg", each.cutout(pyramid))[1].tobytes() for each in seen]


@dataclass(frozen=True)
class Lying:
    number: int
    far_side: bool
    tapped: bool
    face_down: bool
    corners_px: np.ndarray


class NamedTable:
    """Two players' rows. Each has sleeves or none, with the generator's glare, and a third is tapped."""

    def __init__(self, seed, rows=4, columns=10, face_down=(), azimuth_deg=None):
        rng = np.random.default_rng([SEED, seed, *b"names"])
        sleeves = [random_sleeve(rng) if rng.random() < 0.8 else None for _ in range(2)]
        tracks, facts = [], []
        for number, (row, column) in enumerate(np.ndindex(rows, columns)):
            far, tapped = row >= rows / 2, rng.random() < 0.3
            at_mm = PITCH_MM * np.array([column - (columns - 1) / 2, row - (rows - 1) / 2]) + (0, MIDDLE_Y_MM)
            turn_rad = np.pi * far - np.pi / 2 * tapped + rng.normal(0, 0.04)
            place = Place(at_mm + rng.normal(0, 1.5, 2), turn_rad, face_down=number in face_down)
            tracks.append(Track(make_card(rng, face(number), stock(SEED).back(rng), sleeves[far]), place))
            facts.append((number, far, tapped, number in face_down))
        corners_mm = np.array([track.place.corners_mm(track.thing.size_mm) for track in tracks])
        azimuth_deg = rng.normal(0, 4) if azimuth_deg is None else azimuth_deg
        camera = Camera(SIZE_PX, 1.8, rng.uniform(5, 40), azimuth_deg, 65, (0, MIDDLE_Y_MM))
        camera = camera.widened_to(corners_mm.reshape(-1, 3), 20)
        self.cards = [Lying(*it, camera.project(mm)) for it, mm in zip(facts, corners_mm, strict=True)]
        table = room.bare_table(stock(SEED), rng, camera, table_outline(0), for_mat=False)
        self._scene = Scene(rng, table, tracks, [])

    def picture(self):
        return through_jpeg(self._scene.sensor.with_grain(self._scene.picture(0)), 75)

    def frames(self, length_s):
        """(seconds, BGR) pairs."""
        pictures = [self.picture() for _ in range(3)]
        return ((index * FRAME_S, pictures[index % 3]) for index in range(round(length_s / FRAME_S)))

    def lying_at(self, corners_px):
        return min(self.cards, key=lambda card: np.linalg.norm((card.corners_px - corners_px).mean(axis=0)))

    def tap_on(self, number):
        return (self.cards[number].corners_px.mean(axis=0) / SIZE_PX).tolist()
