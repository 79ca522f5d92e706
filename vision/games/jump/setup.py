"""Who is who: Devil is the card over the table's edge with a row ahead of it (J1, J5)."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from referee.facts import Doubt
from vision.detect.cards.card import Card, shared_area
from vision.detect.cards.fitting import EVEN_SIGMA_MM
from vision.games.jump.missed_start import with_missed_start
from vision.games.jump.row import FIRST_GAP_MM, IN_LINE_MM, Row, find_row
from vision.pictures import Millimetres
from vision.table.edge import USUAL_OFFSET_MM, USUAL_SLOPE, Edge, find_edge
from vision.table.flat import long_axis
from vision.table.lane import Lane
from vision.table.scene import SEED_LIKELIHOOD, Scene

UNSEEN_EDGE_SIGMA_RAD = np.radians(2.0)  # how squarely players lay cards by eye
MAX_CANDIDATES = 4
PLAIN_OVERLAP_MM2 = 350  # Devil lying 5 mm onto the first creature plainly breaks J1
MISSED_CARD_ROUNDS = 6
BESIDE_MM = (170.0, 15.0)  # across and along, between middles
VAGUE_MM = 2.4  # the mean sigma of a doubtful card's sides, past which it is only marks on the mat
USUAL_GAP_MM = 60.0
MAX_ODDNESS = 3.4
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
    def has_sure_devil(self) -> bool:
        """By its looks, or by four crisp edges."""
        return bool(
            self.devil.likelihood >= SEED_LIKELIHOOD or self.devil.side_sigmas_mm.mean() < EVEN_SIGMA_MM
        )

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
    for gap_mm, card, lane in _candidates(scene)[:MAX_CANDIDATES]:
        edge = find_edge(scene, lane)
        oddness = _oddness(card, gap_mm, edge)
        merit = (edge.support if edge else 0.0) - oddness / 10
        if (
            oddness < MAX_ODDNESS
            and _hangs_over(scene, card, lane, edge)
            and (best is None or merit > best[0])
        ):
            best = merit, card, squared(lane, edge)
    if best is None:
        return Lack.ROW if len(scene.cards) == 1 else Lack.DEVIL
    _, devil, lane = best
    front_mm = np.array([0.0, lane.to_mm(devil.corners_px)[:, 1].max()])
    scene, row = completed_row(scene, lane, devil, front_mm)
    sure = any(
        card.likelihood >= SEED_LIKELIHOOD and not scene.is_plain(card) for card in (devil, *row.creatures)
    )
    return Setup(scene, lane, devil, row) if sure and row.creatures else Lack.ROW


def _oddness(devil: Card, gap_mm: float, edge: Edge | None) -> float:
    """Players may stray from J1 in any one way. Cards that stray in several are a game in progress."""
    strays = [min(max(gap_mm, -4 * gap_mm) / USUAL_GAP_MM, 1.4), 1.25 * (devil.likelihood < SEED_LIKELIHOOD)]
    if edge:
        strays += [edge.offset_mm / USUAL_OFFSET_MM, min(abs(edge.slope) / USUAL_SLOPE / 1.5, 1.4)]
    return float(np.square(strays).sum())


def _hangs_over(scene: Scene, card: Card, lane: Lane, edge: Edge | None) -> bool:
    """A mat's printed zones and the cards of a game in progress must not pass for a set-up."""
    if card.supposed:
        return True
    doubtful = card.likelihood < SEED_LIKELIHOOD
    if doubtful and (scene.is_plain(card) or card.side_sigmas_mm.mean() > VAGUE_MM):
        return False
    if edge is None:  # which is in order only where the picture ends before it
        return not scene.shows(lane.to_plane(np.array([(-70.0, -15), (70, -15)]))).any()
    return not doubtful or edge.support >= STRONG_EDGE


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


def _candidates(scene: Scene) -> list[tuple[float, Card, Lane]]:
    """Each card that points at a crosswise card and has none behind or beside it, nearest gap first."""
    outlines = np.array([scene.corners_mm(card) for card in scene.cards])
    middles, axes = outlines.mean(axis=1), np.array([long_axis(outline) for outline in outlines])
    sure = np.array([card.likelihood >= SEED_LIKELIHOOD or scene.is_covered(card) for card in scene.cards])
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
            # One that lies level with it would hang over the table's edge too.
            beside = sure & (np.abs(across_mm) < BESIDE_MM[0]) & (np.abs(along_mm) < BESIDE_MM[1])
            beside[index] = False
            if ahead.any() and not (behind | beside).any():
                ranked.append((gaps_mm[ahead].min(), card, lane))
    return sorted(ranked, key=lambda entry: entry[0])
