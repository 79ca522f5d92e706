"""How the Orb lies against one other card."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from shapely import MultiPoint, Point, Polygon
from shapely.ops import nearest_points

from referee.dexterity.facts import Layout, Outline
from vision.detect.cards.card import Card
from vision.pictures import Millimetres
from vision.table.lane import Lane
from vision.table.outline import outline_of, scale_sigma

LEAST_SPAN_MM = 10.0


@dataclass(frozen=True, eq=False)
class Contact:
    """Seen along the line that parts the two soonest, their gap is how far the Orb lies beyond the card."""

    card: Card
    lane: Lane  # from the card towards the Orb
    layout: Layout  # in that lane, with the card for its row
    at_mm: Millimetres  # in that lane: the corner that decides


def contact_between(orb: Card, card: Card, lane: Lane, company: Sequence[Card]) -> Contact:
    others = [each for each in company if each is not card]
    orb_core, card_core = (_core(outline_of(each, lane, +1, others)) for each in (orb, card))
    # They touch when the origin lies among the differences between their points.
    differences_mm = _corners_mm(orb_core)[:, None] - _corners_mm(card_core)
    differences, origin = MultiPoint(differences_mm.reshape(-1, 2)).convex_hull, Point(0, 0)
    way_mm = np.array(nearest_points(differences.boundary, origin)[0].coords[0])
    way_mm = -way_mm if differences.contains(origin) else way_mm
    way_mm = way_mm if way_mm.any() else differences_mm.mean(axis=(0, 1))
    forward = way_mm / np.linalg.norm(way_mm)
    along = Lane(lane.plane, lane.origin_mm, forward @ lane.axes, 0.0)
    # Along a side, both of its ends reach equally far: the corner that decides is the other card's.
    corners_mm = (
        (corner_mm, other.exterior.distance(Point(corner_mm)))
        for core, other, way in ((orb_core, card_core, -1), (card_core, orb_core, +1))
        for reaches_mm in [way * _corners_mm(core) @ forward]
        for corner_mm in _corners_mm(core)[reaches_mm > reaches_mm.max() - 0.01]
    )
    at_mm = along.from_plane(lane.to_plane(min(corners_mm, key=lambda pair: pair[1])[0]))
    span_mm = at_mm + np.outer([-0.5, 0.5], (0, np.linalg.norm(way_mm) + LEAST_SPAN_MM))
    row, thrown = outline_of(card, along, +1, [*others, orb]), outline_of(orb, along, -1, company)
    return Contact(card, along, Layout((row,), thrown, 0.0, scale_sigma(along, span_mm)), at_mm)


def _core(outline: Outline) -> Polygon:
    """Whose points within its corner radius are the card."""
    return Polygon(outline.corners_mm).buffer(-outline.corner_radius_mm, join_style="mitre")


def _corners_mm(polygon: Polygon) -> Millimetres:
    return np.array(polygon.exterior.coords[:-1])
