"""Reading resting cards with a player's help: a tap says which is Devil, or which is the last creature."""

from dataclasses import replace

import cv2
import numpy as np

from vision.detect.cards.card import Card, scaled
from vision.detect.cards.fitting import fit_cards
from vision.detect.cards.patches import Pyramid
from vision.games.jump.resting import Resting
from vision.games.jump.row import IN_LINE_MM, SURE_GAP_MM, find_row, is_crosswise
from vision.games.jump.setup import UNSEEN_EDGE_SIGMA_RAD, squared
from vision.pictures import Millimetres, Pixels
from vision.table.edge import Edge, find_edge
from vision.table.flat import CARD_SIZE_MM, card_at, flat_cards, long_axis
from vision.table.lane import Lane
from vision.table.scene import Scene

TAPPED_LIKELIHOOD = 0.005  # the player has said that it is a card, and it may show only a plain back
THUMB_SLACK = 1.2  # a tap may miss a card by a little
ROW_TO_EDGE_MM = 80.0  # from the first creature's middle
SIDE_BY_SIDE_DEG = 25.0
MAX_OVERHANG_MM = 20.0  # of Devil's middle, allowing for a mat's edge taken for the table's


class UnclearError(Exception):
    """The message says what a player can do about it."""


def card_under(cards: list[Card], at_px: Pixels) -> Card | None:
    """Of cards that overlap, the one that is tapped nearer its middle."""
    point = float(at_px[0]), float(at_px[1])
    hit = (
        c
        for c in cards
        if cv2.pointPolygonTest(scaled(c.corners_px, THUMB_SLACK).astype(np.float32), point, False) > 0
    )
    return min(
        hit, key=lambda card: float(np.linalg.norm(card.corners_px.mean(axis=0) - at_px)), default=None
    )


def guesses_at(lane: Lane, at_px: Pixels) -> list[Pixels]:
    """Outlines that a card under a tap might have."""
    shifts_mm = np.array([(0, 0), (15, 0), (-15, 0), (0, 15), (0, -15)])
    turns = [np.array([np.cos(turn), np.sin(turn)]) for turn in np.arange(4) * np.pi / 4]
    return [lane.to_px(card_at(lane.to_mm(at_px) + shift, turn)) for shift in shifts_mm for turn in turns]


def with_last_creature(resting: Resting, at_px: Pixels) -> Resting:
    """The same scene with its row ending at the tapped card."""
    lane, cards = resting.lane, [*resting.row, *resting.others]
    last = card_under(cards, at_px)
    if last is None and resting.devil and card_under([resting.devil], at_px):
        raise UnclearError("that is Devil: tap the last creature in the row")
    if last is None:
        found = fit_cards(Pyramid(resting.picture), guesses_at(lane, at_px), TAPPED_LIKELIHOOD, lane.to_mm)
        last = card_under(flat_cards(lane.plane, found), at_px)
    if last is None:
        raise UnclearError("no card lies there: tap the middle of the last creature")
    middles_mm = {card: lane.to_mm(card.corners_px).mean(axis=0) for card in (*cards, last)}
    nearer = [card for card in cards if middles_mm[card][1] < middles_mm[last][1] - CARD_SIZE_MM[0] / 3]
    row = [
        card
        for card in nearer
        if card in resting.row
        or (
            abs(middles_mm[card][0] - middles_mm[last][0]) < IN_LINE_MM
            and is_crosswise(lane.to_mm(card.corners_px))
        )
    ]
    row = [*sorted(row, key=lambda card: middles_mm[card][1]), last]
    return replace(resting, row=row, others=[card for card in cards if card not in row])


def read_photo(scene: Scene, devil_px: Pixels, last_px: Pixels | None) -> tuple[Resting, bool]:
    """The resting cards, and whether the row's end is unclear."""
    anywhere = Lane(scene.plane, np.zeros(2), np.array([0.0, 1.0]), UNSEEN_EDGE_SIGMA_RAD)
    for at_px in (devil_px, last_px):
        if at_px is not None and card_under(scene.cards, at_px) is None:
            scene = scene.with_cards_near(guesses_at(anywhere, at_px), TAPPED_LIKELIHOOD)
    devil = card_under(scene.cards, devil_px)
    if devil is None:
        raise UnclearError("no card lies there: tap the middle of Devil")
    others = [card for card in scene.cards if card is not devil]
    last = None if last_px is None else card_under(others, last_px)
    if last_px is not None and last is None:
        raise UnclearError("no other card lies there: tap the middle of the last creature")
    runs = [run for run in _runs(scene, others) if last is None or last in run]
    if not runs:
        raise UnclearError("no row of creatures shows in the photo")
    devil_mm = scene.corners_mm(devil).mean(axis=0)
    lanes = [found for run in runs for found in _lanes(scene, run, last)]

    def merit(lane: Lane, count: int, edge: Edge) -> float:
        return float(count + edge.support - abs(lane.to_mm(devil.corners_px)[:, 0].mean()) / 100)

    # Devil is at rest, so a line that would leave it in the air is not the table's edge.
    with_edge = [
        (lane, count, edge)
        for lane, count, edge in lanes
        if edge and (devil_mm - lane.origin_mm) @ lane.forward > -MAX_OVERHANG_MM
    ]
    if with_edge:
        lane = max(with_edge, key=lambda found: merit(*found))[0]
    elif last is None:
        raise UnclearError("the table's edge does not show, so tap the last creature too")
    else:  # a lone creature points at Devil; a longer row points the way by itself
        lane = max(
            (each[0] for each in lanes), key=lambda lane: float((devil_mm - lane.origin_mm) @ lane.forward)
        )
    row = find_row(scene, lane, devil, np.array([0.0, 20.0]))
    if not row.creatures and last_px is None:
        raise UnclearError("the row was not found: tap the last creature too")
    resting = Resting(
        scene.picture, lane, row.creatures, devil, [card for card in others if card not in row.creatures]
    )
    return (resting, row.unclear) if last_px is None else (with_last_creature(resting, last_px), False)


def _runs(scene: Scene, cards: list[Card]) -> list[list[Card]]:
    """Groups of cards that lie side by side, long edge to long edge."""
    runs: list[list[Card]] = []
    for card in cards:
        joined = [
            run
            for run in runs
            if any(_side_by_side(scene.corners_mm(card), scene.corners_mm(c)) for c in run)
        ]
        runs = [run for run in runs if run not in joined] + [
            [card, *(other for run in joined for other in run)]
        ]
    return runs


def _side_by_side(first_mm: Millimetres, second_mm: Millimetres) -> bool:
    axis, apart_mm = long_axis(first_mm), (second_mm - first_mm).mean(axis=0)
    return bool(
        abs(axis @ long_axis(second_mm)) > np.cos(np.radians(SIDE_BY_SIDE_DEG))
        and abs(apart_mm @ axis) < IN_LINE_MM
        and abs(apart_mm @ (axis[1], -axis[0])) < CARD_SIZE_MM[0] + SURE_GAP_MM
    )


def _lanes(scene: Scene, run: list[Card], last: Card | None) -> list[tuple[Lane, int, Edge | None]]:
    """A lane from each end of the run, with the run's length and any table's edge behind it."""
    axes = np.array([long_axis(scene.corners_mm(card)) for card in run])
    axis = (axes * np.sign(axes @ axes[0])[:, None]).sum(axis=0)
    lanes = []
    for way in (1, -1):
        forward = way * np.array([axis[1], -axis[0]]) / np.linalg.norm(axis)
        first = min(run, key=lambda card: float(scene.corners_mm(card).mean(axis=0) @ forward))
        if first is last and len(run) > 1:
            continue
        origin_mm = scene.corners_mm(first).mean(axis=0) - ROW_TO_EDGE_MM * forward
        lane = Lane(scene.plane, origin_mm, forward, UNSEEN_EDGE_SIGMA_RAD)
        edge = find_edge(scene, lane)
        lanes.append((squared(lane, edge), len(run), edge))
    return lanes
