"""Slaying Mantis: the cards that it skidded over or moved, and those that it may have grazed (H15)."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from shapely import MultiPoint, Polygon, get_coordinates, union_all
from shapely.geometry.base import BaseGeometry

from referee.dexterity.facts import Met
from vision.games.flip.measuring import MeasuredFlip
from vision.games.flip.permanents import permanents_round
from vision.pictures import Millimetres
from vision.throws.skid import PLACE_ERROR_MM, find_skid

LONGEST_SKID_MM = 300.0
MOVED_MM = 2.5


def with_way(flip: MeasuredFlip) -> MeasuredFlip:
    if flip.card is None:
        return flip
    slowness = flip.arrival.falls.slowness
    skidded, maybe = _swept(flip, slowness)
    if slowness > 1:  # it is a guess, and one that is too high cuts the skid short
        maybe |= _swept(flip, slowness / 2)[1]
    rest, met = Polygon(flip.arrival.rest_mm), {}
    way_mm = get_coordinates(union_all([rest, maybe]).convex_hull)[:-1]
    permanents = permanents_round(flip.change, flip.arrival, flip.card, way_mm)
    moved = [
        card for card, mm in permanents.shifts_mm.items() if mm > MOVED_MM + 2 * card.side_sigmas_mm.min()
    ]
    # A camera that sways is held still by the cards, so of two it cannot tell which one moved.
    any_may_have = moved and len(permanents.shifts_mm) <= 2 and not flip.change.still.frame.placement.unmoved
    for card in permanents.shifts_mm:
        outline = Polygon(flip.lane.to_mm(card.corners_px))
        if outline.intersects(skidded):
            met[card] = Met.SKIDDED
        elif card in moved and not any_may_have and outline.distance(rest) < LONGEST_SKID_MM:
            met[card] = Met.MOVED
        elif any_may_have or outline.intersects(maybe):
            met[card] = Met.MAYBE
    return replace(flip, permanents=permanents, met=met)


def _swept(flip: MeasuredFlip, slowness: float) -> tuple[BaseGeometry, BaseGeometry]:
    """Where it surely slid, and where it may have been down already, between two frames."""
    arrival = flip.arrival
    skid = find_skid(arrival.falls.landing, arrival.clear_before, slowness)
    first, outlines_mm = skid.poses[-1], [pose.corners_mm(arrival.rest_mm) for pose in skid.poses]
    unseen_mm = min(skid.unseen_mm, max(LONGEST_SKID_MM - first.away_mm, 0))
    back = first.shift_mm / first.away_mm if first.away_mm > 2 * PLACE_ERROR_MM else flip.came_from
    if back is None:
        return Polygon(), Polygon(outlines_mm[-1]).buffer(unseen_mm)
    # In its earliest clear pose it may have been just above the table.
    clear = max(index for index, pose in enumerate(skid.poses) if pose.is_clear)
    touchdown_mm = outlines_mm[clear] - min(skid.poses[clear].away_mm, 3 * PLACE_ERROR_MM) * back
    surely = _strip([arrival.rest_mm, *outlines_mm[:clear], touchdown_mm]).buffer(-PLACE_ERROR_MM)
    return surely, _strip([*outlines_mm, outlines_mm[-1] + unseen_mm * back]).buffer(1)


def _strip(outlines_mm: list[Millimetres]) -> BaseGeometry:
    return union_all([MultiPoint(np.r_[one, other]).convex_hull for one, other in pairwise(outlines_mm)])
