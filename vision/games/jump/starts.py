"""Where a jump could start, and how much each place looks like J1's. Nothing here is required of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.plane import Plane, inverse
from vision.detect.cards.card import Card
from vision.detect.cards.patches import is_plain_at
from vision.games.jump.row import CROOKED_DEG, turn_deg, walk
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.edge import find_edge
from vision.table.flat import CARD_SIZE_MM, card_at, long_axis
from vision.table.lane import Lane
from vision.table.model import VOUCHED, TableCard
from vision.table.scene import Scene
from vision.throws.causes import Fork, shipped
from vision.throws.features import Features

BY_EYE_RAD = np.radians(2.0)  # how squarely players lay cards
USUAL_GAP_MM = 5.0  # between Devil and the first creature
TIDYING_MM = 25.0  # H5: a card that ends up nearer than this to its start was only straightened
FARTHEST_MM = (600.0, 1500.0)  # across and along, that a jump ever goes
BESIDE_MM = (260.0, 20.0)  # across and along, between middles
OFF_TABLE_MM = (420.0, -50.0, -300.0)  # each way across, and from and to along: no card lies in the air there
CROWDED_CARDS = 2  # behind and beside a place
SURE_EDGE = 0.9
ALONG = np.array([0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Start:
    """The lane starts at the table's edge, or failing that at Devil's middle."""

    lane: Lane
    on_plane_mm: Millimetres  # Devil's corners
    features: Features
    card: int | None  # which of the outlines Devil is, if any
    row: list[int]
    has_edge: bool = False

    @property
    def devil_mm(self) -> Millimetres:
        return self.lane.from_plane(self.on_plane_mm)

    @property
    def front_mm(self) -> Millimetres:
        return np.asarray(self.devil_mm[np.argsort(self.devil_mm[:, 1])[2:]].mean(axis=0))

    def leads_to(self, place_mm: Millimetres) -> bool:
        """Whether a jump could end at that place on the plane."""
        across_mm, along_mm = went_mm = self.lane.from_plane(place_mm) - self.devil_mm.mean(axis=0)
        reached = abs(across_mm) < min(FARTHEST_MM[0], 150 + 1.5 * along_mm) and along_mm < FARTHEST_MM[1]
        return bool(reached and along_mm > -TIDYING_MM and np.linalg.norm(went_mm) > TIDYING_MM)

    def on(self, plane: Plane) -> "Start":
        """On a better fit of the same plane."""
        return replace(
            self, lane=self.lane.on(plane), on_plane_mm=plane.to_mm(self.lane.plane.to_px(self.on_plane_mm))
        )

    def given(self, features: Features) -> "Start":
        return replace(self, features=self.features | features)

    @cached_property
    def log_odds(self) -> float:
        """That it is laid out as a jump's start, by what has been seen of it so far."""
        return shipped().log_odds(Fork.START, self.features)

    @cached_property
    def promise(self) -> float:
        """Its log-odds, if a card and the table's edge are there that have yet to be looked for."""
        return shipped().log_odds(Fork.START, Features(card_at_start=1, edge_chance=1) | self.features)


@dataclass(frozen=True, eq=False)
class LaidCards:
    plane: Plane
    outlines_mm: Millimetres  # (n, 4, 2)
    printed: Picture  # (n,): the others may be only tiles, deck boxes or zones on the mat

    @classmethod
    def in_scene(cls, scene: Scene) -> "LaidCards":
        plain = [is_plain_at(scene.pyramid, card.corners_px) for card in scene.cards]
        return cls._of(scene.plane, scene.cards, plain)

    @classmethod
    def in_model(cls, plane: Plane, cards: Sequence[TableCard]) -> "LaidCards":
        return cls._of(plane, [card.outline for card in cards], [card.plain for card in cards])

    @classmethod
    def _of(cls, plane: Plane, cards: Sequence[Card], plain: Sequence[bool]) -> "LaidCards":
        corners_px = np.array([card.corners_px for card in cards]).reshape(-1, 4, 2)
        likely = np.array([card.likelihood >= VOUCHED for card in cards], bool)
        return cls(plane, plane.to_mm(corners_px), likely & ~np.array(plain, bool))


def laid_starts(laid: LaidCards, cards: Sequence[int]) -> Iterator[Start]:
    """Each of those cards that points at a row."""
    outlines_mm = laid.outlines_mm
    for card in cards:
        for way in (1, -1):
            if start := _start(
                laid, outlines_mm[card], way * long_axis(outlines_mm[card]), card, CROWDED_CARDS
            ):
                yield start


def implied_starts(laid: LaidCards, most_round: float = CROWDED_CARDS) -> Iterator[Start]:
    """The place before each end of each row, where Devil would have lain, unless more cards lie round it."""
    plane, outlines_mm = laid.plane, laid.outlines_mm
    ends: set[tuple[int, bool]] = set()
    for corners_mm in outlines_mm:
        across, along = long_axis(corners_mm)
        for way in (1, -1):
            back = Lane(plane, corners_mm.mean(axis=0), way * np.array([along, -across]), 0.0)
            run, _ = walk(back.from_plane(outlines_mm), -ALONG * CARD_SIZE_MM[0] / 2)
            if not run or (end := (run[-1], bool(back.forward[np.argmax(np.abs(back.forward))] > 0))) in ends:
                continue
            ends.add(end)
            first_mm = outlines_mm[run[-1]]
            forward, _ = _direction(-back.forward, outlines_mm[run])
            behind_mm = np.sort(first_mm @ forward)[:2].mean() - first_mm.mean(axis=0) @ forward
            middle_mm = first_mm.mean(axis=0) + forward * (behind_mm - USUAL_GAP_MM - CARD_SIZE_MM[1] / 2)
            if start := _start(laid, card_at(middle_mm, forward), forward, None, most_round):
                yield start


def with_edge(start: Start, scenes: Iterable[tuple[Scene, Pixels]]) -> Start:
    """Square to the table's edge. Each scene comes with the homography from its pixels to the lane's."""
    best: tuple[float, Lane] | None = None
    in_view = False
    for scene, to_lane in scenes:
        lane = start.lane.seen_from(to_lane)
        in_view |= bool(scene.shows(lane.to_plane(np.array([(-70.0, -15), (70, -15)]))).any())
        if (edge := find_edge(scene, lane)) and (best is None or edge.chance > best[0]):
            best = edge.chance, edge.squared(lane).seen_from(inverse(to_lane))
        if best and best[0] > SURE_EDGE and best[1].direction_sigma_rad < BY_EYE_RAD / 4:
            break
    if in_view:  # a stretch of line that shows only to one side of the start may be any card's or mat's
        start = start.given(Features(edge_chance=best[0] if best else 0.0))
    return replace(start, lane=best[1], has_edge=True) if best else start


def _start(
    laid: LaidCards, devil_mm: Millimetres, forward: Millimetres, card: int | None, most_round: float
) -> Start | None:
    outlines_mm = laid.outlines_mm
    lane = Lane(laid.plane, devil_mm.mean(axis=0), forward, BY_EYE_RAD)
    others = np.flatnonzero(np.arange(len(outlines_mm)) != card)
    in_lane_mm = lane.from_plane(outlines_mm[others])
    across_mm, along_mm = in_lane_mm[laid.printed[others]].mean(axis=1).T
    wide_mm, near_mm, far_mm = OFF_TABLE_MM
    behind = (np.abs(across_mm) < wide_mm) & (along_mm < near_mm) & (along_mm > far_mm)
    # One that lies level with it would hang over the table's edge too.
    beside = (np.abs(across_mm) < BESIDE_MM[0]) & (np.abs(along_mm) < BESIDE_MM[1])
    if behind.sum() + beside.sum() > most_round:
        return None
    if not (run := walk(in_lane_mm, ALONG * CARD_SIZE_MM[1] / 2)[0]):
        return None
    crosswise = np.array([turn_deg(each) < CROOKED_DEG for each in in_lane_mm])
    game = np.delete(crosswise & laid.printed[others], run).sum(), np.delete(laid.printed[others], run).sum()
    gap_mm = np.sort(in_lane_mm[run[0], :, 1])[:2].mean() - CARD_SIZE_MM[1] / 2
    features = Features(
        crosswise_cards=crosswise[run].sum(),
        askew_share=1 - crosswise[run].mean(),
        printed_cards=laid.printed[others[run]].sum(),
        first_gap_mm=max(gap_mm, -4 * gap_mm),
        cards_behind=behind.sum(),
        cards_beside=beside.sum(),
        game_crosswise_share=game[0] / (game[1] + 2),
    )
    laid_mm = outlines_mm[others[run]] if card is None else np.r_[outlines_mm[others[run]], devil_mm[None]]
    forward, sigma_rad = _direction(forward, laid_mm)
    lane = replace(lane, forward=forward, direction_sigma_rad=sigma_rad)
    return Start(lane, devil_mm, features, card, others[run].tolist())


def _direction(rough: Millimetres, outlines_mm: Millimetres) -> tuple[Millimetres, float]:
    """The way to which those cards lie square on average, and how far that may be from the lane's."""
    turns_rad = (
        np.angle((np.array([long_axis(each) for each in outlines_mm]) @ (1, 1j) / (rough @ (1, 1j))) ** 4) / 4
    )
    mean = (rough @ (1, 1j)) * np.exp(1j * turns_rad.mean())
    return np.array([mean.real, mean.imag]), math.hypot(
        BY_EYE_RAD, turns_rad.std() / math.sqrt(len(turns_rad))
    )
