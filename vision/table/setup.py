"""Who is who: Devil is the card over the table's edge with a row ahead of it (J1, J5)."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from referee.facts import Doubt
from vision.cards.card import Card, shared_area
from vision.pictures import Millimetres
from vision.table.edge import Edge, find_edge
from vision.table.flat import long_axis
from vision.table.lane import Lane
from vision.table.missed_start import with_missed_start
from vision.table.row import FIRST_GAP_MM, IN_LINE_MM, Row, find_row
from vision.table.scene import SEED_LIKELIHOOD, Scene

UNSEEN_EDGE_SIGMA_RAD = np.radians(2.0)  # how squarely players lay cards by eye
MAX_CANDIDATES = 4
PLAIN_OVERLAP_MM2 = 350  # Devil lying 5 mm onto the first creature plainly breaks J1
MISSED_CARD_ROUNDS = 6
BESIDE_MM = (170.0, 15.0)  # across and along, between middles
STRONG_EDGE = 0.55  # the support that an edge needs under a doubtful card
OFF_TABLE_MM = (420.0, -50.0, -300.0)  # each way across, and from and to along: no card lies in the air there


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
    fuller = with_missed_start(scene)
    return found if len(fuller.cards) == len(scene.cards) else _among_known_cards(fuller)


def _among_known_cards(scene: Scene) -> Setup | Lack:
    best: tuple[float, Card, Lane] | None = None
    for card, lane in _candidates(scene)[:MAX_CANDIDATES]:
        edge = find_edge(scene, lane)
        support = edge.support if edge else 0.0
        if _hangs_over(scene, card, lane, edge) and (best is None or support > best[0]):
            best = support, card, squared(lane, edge)
    if best is None:
        return Lack.ROW if len(scene.cards) == 1 else Lack.DEVIL
    _, devil, lane = best
    front_mm = np.array([0.0, lane.to_mm(devil.corners_px)[:, 1].max()])
    scene, row = completed_row(scene, lane, devil, front_mm)
    sure = any(
        card.likelihood >= SEED_LIKELIHOOD and not scene.is_plain(card) for card in (devil, *row.creatures)
    )
    return Setup(scene, lane, devil, row) if sure and row.creatures else Lack.ROW


def _hangs_over(scene: Scene, card: Card, lane: Lane, edge: Edge | None) -> bool:
    """A mat's printed zones and the cards of a game in progress must not pass for a set-up."""
    if card.supposed:
        return True
    doubtful = card.likelihood < SEED_LIKELIHOOD
    if doubtful and scene.is_plain(card):
        return False
    if edge is None:  # which is in order only where the picture ends before it
        return not scene.shows(lane.to_plane(np.array([(-70.0, -15), (70, -15)]))).any()
    return (not doubtful or edge.support >= STRONG_EDGE) and not _has_neighbour(scene, card, lane)


def _has_neighbour(scene: Scene, devil: Card, lane: Lane) -> bool:
    """A card that lies level with it would hang over the table's edge too."""
    others = (card for card in scene.cards if card is not devil and card.likelihood >= SEED_LIKELIHOOD)
    return any((np.abs(lane.to_mm(card.corners_px).mean(axis=0)) < BESIDE_MM).all() for card in others)


def completed_row(scene: Scene, lane: Lane, devil: Card | None, start_mm: Millimetres) -> tuple[Scene, Row]:
    """The row, after a closer look wherever a creature seems to have been missed."""
    row = find_row(scene, lane, devil, start_mm)
    for _ in range(MISSED_CARD_ROUNDS):
        fuller = scene.with_expected_cards([lane.to_px(place_mm) for place_mm in row.gaps_mm])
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
    sure = np.array([card.likelihood >= SEED_LIKELIHOOD for card in scene.cards])
    ranked = []
    for index, card in enumerate(scene.cards):
        for forward in (axes[index], -axes[index]):
            lane = Lane(scene.plane, middles[index], forward, UNSEEN_EDGE_SIGMA_RAD)
            across_mm, along_mm = ((middles - middles[index]) @ lane.axes.T).T
            gaps_mm = along_mm - 76
            in_line = np.abs(across_mm) < IN_LINE_MM + 0.15 * np.abs(along_mm)
            ahead = in_line & (np.abs(axes @ forward) < 0.5) & (gaps_mm > -25) & (gaps_mm < FIRST_GAP_MM)
            wide_mm, near_mm, far_mm = OFF_TABLE_MM
            behind = (
                (in_line | sure & (np.abs(across_mm) < wide_mm)) & (along_mm < near_mm) & (along_mm > far_mm)
            )
            if ahead.any() and not behind.any():
                ranked.append((gaps_mm[ahead].min(), card, lane))
    return [(card, lane) for _, card, lane in sorted(ranked, key=lambda entry: entry[0])]
