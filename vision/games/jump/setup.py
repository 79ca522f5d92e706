"""A jump that lies ready, and what the players could improve. It is a help: no jump waits for it."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from referee.dexterity.facts import Doubt
from vision.detect.cards.card import Card, shared_area
from vision.games.jump.row import COVERED, LIKELY, Row, read_row
from vision.games.jump.starts import LaidCards, laid_starts, with_edge
from vision.pictures import Millimetres, Picture, brightest
from vision.table.flat import CARD_SIZE_MM
from vision.table.lane import Lane, grid
from vision.table.scene import Scene
from vision.table.search import Region
from vision.throws.features import Features

PLAIN_OVERLAP_MM2 = 500  # Devil lying 8 mm onto the first creature plainly breaks J1
TOUCHING_MM2 = 45.0  # less is within the outlines' own error
READY_LOG_ODDS = 1.5
MOST_STARTS = 3
VAGUE_EDGE_RAD = np.radians(4)
DARK_LEVEL = 60  # of the picture's brightest hundredth
LOW_CAMERA_DEG = 62.0
FAR_PX_PER_MM = 0.6
ROOM_TO_LAND_MM = 130.0  # a card's length and a little


class Flaw(Enum):
    """The most pressing first."""

    TOO_DARK = auto()
    NO_CARDS = auto()
    TOUCHING = auto()
    ROW_UNCLEAR = auto()
    NO_ROOM = auto()
    CAMERA_LOW = auto()
    CAMERA_FAR = auto()


@dataclass(frozen=True, eq=False)
class Setup:
    """Its pixels are those of the scene in which it was found."""

    lane: Lane
    devil: Card
    row: Row

    @property
    def devil_mm(self) -> Millimetres:
        return self.lane.to_mm(self.devil.corners_px)

    @property
    def row_mm(self) -> list[Millimetres]:
        return [self.lane.to_mm(card.corners_px) for card in self.row.creatures]


def find_setup(scene: Scene) -> Setup | None:
    """Devil is the card over the table's edge with a row ahead of it (J1, J5)."""
    sure = [index for index, card in enumerate(scene.cards) if card.likelihood >= LIKELY]
    laid = (each.given(Features(card_at_start=1.0)) for each in laid_starts(LaidCards.in_scene(scene), sure))
    likeliest = sorted(laid, key=lambda start: -start.log_odds)[:MOST_STARTS]
    squared = (with_edge(each, [(scene, np.eye(3))]) for each in likeliest if each.promise > READY_LOG_ODDS)
    start = max(squared, key=lambda each: each.log_odds, default=None)
    if start is None or start.card is None or start.log_odds < READY_LOG_ODDS:
        return None
    devil = scene.cards[start.card]
    others = replace(scene, cards=[card for card in scene.cards if card is not devil])
    row = read_row(others, start.lane, start.front_mm, start.devil_mm)
    return Setup(start.lane, devil, row) if row.creatures and _is_at_an_edge(scene, start.lane) else None


def _is_at_an_edge(scene: Scene, lane: Lane) -> bool:
    """A card's side can pass for one, but then it is askew, or bits of cards show in the air beyond it."""
    if lane.direction_sigma_rad > VAGUE_EDGE_RAD:
        return False
    across_mm = np.r_[np.arange(-200, -50, 10.0), np.arange(60, 201, 10.0)]
    beyond_mm = lane.to_plane(grid(across_mm, np.arange(-110, -10, 10.0)))
    region = Region.around(scene.pyramid, scene.plane, lane.origin_mm, 220)
    card_like = (region.cover_at(beyond_mm) > COVERED) & scene.shows(beyond_mm)
    return bool(card_like.sum() * 10.0**2 < CARD_SIZE_MM.prod() / 2)


def layout_doubt(lane: Lane, devil_mm: Millimetres | None, row: Row) -> Doubt | None:
    if row.creatures and devil_mm is not None:
        first_mm = lane.to_mm(row.creatures[0].corners_px)
        if shared_area(devil_mm, first_mm) > PLAIN_OVERLAP_MM2:
            return Doubt.BAD_SETUP
    return Doubt.ROW_UNCLEAR if row.unclear else None


def is_dark(picture: Picture) -> bool:
    return bool(np.percentile(brightest(picture[::4, ::4]), 99) < DARK_LEVEL)


def flaws_in(scene: Scene, setup: Setup | None) -> list[Flaw]:
    checks = {
        Flaw.CAMERA_LOW: scene.plane.tilt_deg > LOW_CAMERA_DEG,
        Flaw.CAMERA_FAR: scene.plane.px_per_mm(np.zeros(2))[1] < FAR_PX_PER_MM,
    }
    if setup:
        landing_mm = setup.row_mm[-1].mean(axis=0) + np.array([0, 32 + ROOM_TO_LAND_MM])
        checks |= {
            Flaw.TOUCHING: shared_area(setup.devil_mm, setup.row_mm[0]) > TOUCHING_MM2,
            Flaw.ROW_UNCLEAR: setup.row.unclear,
            Flaw.NO_ROOM: not scene.shows(setup.lane.to_plane(landing_mm)),
        }
    return [flaw for flaw in Flaw if checks.get(flaw)]
