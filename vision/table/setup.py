"""Who is who: Devil is the card over the table's edge with a row ahead of it (J1, J5)."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from referee.facts import Doubt
from vision.cards.card import Card, shared_area
from vision.pictures import Millimetres
from vision.table.edge import Edge, find_edge
from vision.table.lane import Lane, grid, shown
from vision.table.row import FIRST_GAP_MM, IN_LINE_MM, Row, find_row
from vision.table.scene import Scene, card_at, long_axis

UNSEEN_EDGE_SIGMA_RAD = np.radians(2.0)  # how squarely players lay cards by eye
MAX_CANDIDATES = 4
PLAIN_OVERLAP_MM2 = 350  # Devil lying 5 mm onto the first creature plainly breaks J1
MISSED_CARD_ROUNDS = 6
DEVIL_TO_CREATURE_MM = 80.0  # between their middles
FREE_MM = 55.0
DEVIL_INSIDE_MM = grid(np.linspace(-18, 18, 4), np.linspace(-34, 34, 8))
FAINT_COVER, CUT_OFF_COVER = 0.1, 0.6
CUT_OFF_SIGMA_MM = 3.0


class Lack(Enum):
    """What keeps a scene from being a set-up, from the least complete to the most."""

    CARDS = auto()
    DEVIL = auto()
    ROW = auto()


@dataclass(frozen=True, eq=False)
class Setup:
    scene: Scene
    lane: Lane
    devil: Card
    row: Row

    @property
    def devil_mm(self) -> Millimetres:
        return self.lane.to_mm(self.devil.corners_px)

    @property
    def row_mm(self) -> list[Millimetres]:
        return [self.lane.to_mm(card.corners_px) for card in self.row.creatures]

    @property
    def doubt(self) -> Doubt | None:
        if shared_area(self.devil_mm, self.row_mm[0]) > PLAIN_OVERLAP_MM2:
            return Doubt.BAD_SETUP
        return Doubt.ROW_UNCLEAR if self.row.unclear else None


def find_setup(scene: Scene) -> Setup | Lack:
    found = _among_known_cards(scene)
    if isinstance(found, Setup):
        return found
    # Half over a dark floor, Devil is the hardest card to find. The row says where to look.
    places_px = [scene.plane.to_px(place_mm) for place_mm in _places_for_devil(scene)]
    cut_off = [
        Card(place, np.full(4, CUT_OFF_SIGMA_MM), 0.0, 0.5)
        for place in places_px
        if not shown(scene.picture, place).all()
    ]
    fuller = scene.with_expected_cards(places_px)
    if len(fuller.cards) == len(scene.cards):  # or else the picture ends at the table's edge
        fuller = replace(scene, cards=scene.cards + cut_off[:1])
    return found if len(fuller.cards) == len(scene.cards) else _among_known_cards(fuller)


def _places_for_devil(scene: Scene) -> list[Millimetres]:
    """Beside each card's long sides, where no card is known but something card-like shows."""
    middles = np.array([scene.corners_mm(card).mean(axis=0) for card in scene.cards])
    places = []
    for card, middle_mm in zip(scene.cards, middles, strict=True):
        axis = long_axis(scene.corners_mm(card))
        for forward in np.outer([1, -1], (axis[1], -axis[0])):
            place_mm = middle_mm - DEVIL_TO_CREATURE_MM * forward
            inside_mm = place_mm + DEVIL_INSIDE_MM @ np.array([(forward[1], -forward[0]), forward])
            seen = scene.shows(inside_mm)
            if seen.mean() > 0.2 and np.linalg.norm(middles - place_mm, axis=1).min() > FREE_MM:
                cover = scene.card_map.cover_at(scene.plane.to_px(inside_mm))[seen].mean()
                needed = FAINT_COVER if seen.all() else CUT_OFF_COVER
                places += [(cover, card_at(place_mm, forward))] if cover > needed else []
    return [outline_mm for _, outline_mm in sorted(places, key=lambda place: -place[0])[:MAX_CANDIDATES]]


def _among_known_cards(scene: Scene) -> Setup | Lack:
    best: tuple[float, Card, Lane] | None = None
    for card, lane in _candidates(scene)[:MAX_CANDIDATES]:
        edge = find_edge(scene, lane)
        if (
            edge is None
            and card.likelihood
            and scene.shows(lane.to_plane(np.array([(-70.0, -15), (70, -15)]))).any()
        ):
            continue  # the place for an edge is in view, and has none
        support = edge.support if edge else 0.0
        if best is None or support > best[0]:
            best = support, card, squared(lane, edge)
    if best is None:
        return Lack.ROW if len(scene.cards) == 1 else Lack.DEVIL
    _, devil, lane = best
    front_mm = np.array([0.0, lane.to_mm(devil.corners_px)[:, 1].max()])
    scene, row = completed_row(scene, lane, devil, front_mm)
    return Setup(scene, lane, devil, row) if row.creatures else Lack.ROW


def completed_row(scene: Scene, lane: Lane, devil: Card | None, start_mm: Millimetres) -> tuple[Scene, Row]:
    """The row, after a closer look wherever a creature seems to have been missed."""
    row = find_row(scene, lane, devil, start_mm)
    for _ in range(MISSED_CARD_ROUNDS):
        fuller = scene.with_expected_cards([lane.to_px(stray_mm) for stray_mm in row.strays_mm])
        if len(fuller.cards) == len(scene.cards):
            break
        scene, row = fuller, find_row(fuller, lane, devil, start_mm)
    return scene, row


def squared(lane: Lane, edge: Edge | None) -> Lane:
    """The lane moved to the table's edge and set square to it."""
    if edge is None:
        return lane
    forward = np.array([-edge.slope, 1]) @ lane.axes / np.hypot(edge.slope, 1)
    return Lane(lane.plane, lane.to_plane(np.array([0, edge.offset_mm])), forward, edge.sigma_rad)


def _candidates(scene: Scene) -> list[tuple[Card, Lane]]:
    """Each card that points at a crosswise card and has none behind it, nearest gap first."""
    outlines = np.array([scene.corners_mm(card) for card in scene.cards])
    middles, axes = outlines.mean(axis=1), np.array([long_axis(outline) for outline in outlines])
    ranked = []
    for index, card in enumerate(scene.cards):
        for forward in (axes[index], -axes[index]):
            lane = Lane(scene.plane, middles[index], forward, UNSEEN_EDGE_SIGMA_RAD)
            across_mm, along_mm = ((middles - middles[index]) @ lane.axes.T).T
            gaps_mm = along_mm - 76
            in_line = np.abs(across_mm) < IN_LINE_MM + 0.15 * np.abs(along_mm)
            ahead = in_line & (np.abs(axes @ forward) < 0.5) & (gaps_mm > -25) & (gaps_mm < FIRST_GAP_MM)
            if ahead.any() and not (in_line & (along_mm < -20) & (along_mm > -250)).any():
                ranked.append((gaps_mm[ahead].min(), card, lane))
    return [(card, lane) for _, card, lane in sorted(ranked, key=lambda entry: entry[0])]
