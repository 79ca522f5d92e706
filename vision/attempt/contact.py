"""What touched Devil as it left: a hand, a tool, or nothing. Only what is seen counts (H7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from referee.facts import Flick
from vision.attempt.stage import Stage, View
from vision.hands.hand import Hand, Window
from vision.motion.difference import changed, difference, solid, tones
from vision.motion.masks import grown, opened, pieces
from vision.pictures import Picture, Pixels
from vision.table.lane import shown

ZONE_PX = 320
MM_PER_PX = 1.5
MIDDLE_PX = np.full(2, (ZONE_PX - 1) / 2)  # the middle of Devil's rear edge
WINDOW_MM, WINDOW_PX = 250.0, 224
MOMENTS_S = (0.0, 0.12, -0.15, 0.3, -0.35)  # from the last frame with Devil in place
HAND_BEHIND_MM = 85.0  # from the card to the middle of a hand that flicks it

TIP_AT_CARD_MM = 38.0  # a fingertip lies below the card, and a slanted camera moves it this far
FINGER_RADIUS_MM, PALM_RADIUS_MM = 15.0, 24.0
STUB_LENGTH_MM, TOOL_LENGTH_MM = 12.0, 28.0  # beyond the fingers; a stub is too little to accuse anyone
NO_FINGER_MM = 64.0  # as long a thing of the hand's own colour is still no finger
TOOL_WIDTH_MM = 40.0
OWN_COLOUR_TONES = 13  # between the tints of a finger and its own palm

NOTHING_WITHIN_MM = 130.0
STIRRED_MM2 = 250.0  # less than a fingertip
FAINT_TONES = 7
LIT_LEVEL = 28  # in a darker place, a black glove could go unseen
MAX_SIGHT_SLOPE = 1.2  # from farther across the table, its edge hides a hand

DIGITS = [list(range(first, first + 4)) for first in (1, 5, 9, 13, 17)]
PALM = [0, 1, 2, 5, 9, 13, 17]
SKIN_HUES_DEG = (-50, 70)  # of every skin, in any household light


class WindowSearch(Protocol):
    def find_in_window(self, window: Picture) -> Hand | None: ...


@dataclass(frozen=True, eq=False)
class Zone:
    """The place behind Devil in one frame, unstretched, with the lane pointing up."""

    time_s: float
    picture: Picture
    seen: Picture  # a mask of what lies within the frame
    devil_px: Pixels
    lane_share: float  # of its true length, at which a slanted camera shows the lane

    @classmethod
    def of(cls, stage: Stage, view: View) -> "Zone":
        lane = stage.lane_in(view)
        devil_mm = stage.setup.devil_mm
        rear_mm = devil_mm[np.argsort(devil_mm[:, 1])[:2]].mean(axis=0)
        rear_px, ahead_px = lane.to_px(rear_mm + np.array([(0, 0), (0, 10)]))
        right, down = ahead_px - rear_px
        side_px = ZONE_PX * MM_PER_PX * lane.plane.px_per_mm(lane.to_plane(rear_mm))[1]
        window = Window((rear_px[0], rear_px[1]), side_px, np.arctan2(right, -down))
        picture = view.glance.frame.colour()
        to_zone = cv2.invertAffineTransform(window.to_picture(ZONE_PX))
        seen = cv2.warpAffine(
            np.ones(picture.shape[:2], np.uint8), to_zone, (ZONE_PX, ZONE_PX), flags=cv2.INTER_NEAREST
        )
        seen = cv2.erode(seen, np.ones((5, 5), np.uint8))  # the picture's border blurs into black
        devil_px = lane.to_px(devil_mm) @ to_zone[:, :2].T + to_zone[:, 2]
        lane_share = float(np.hypot(right, down) / 10 * ZONE_PX * MM_PER_PX / side_px)
        return cls(view.time_s, window.cut(picture, ZONE_PX), seen, devil_px, lane_share)

    @cached_property
    def tones(self) -> Picture:
        return tones(self.picture)

    @cached_property
    def from_devil_mm(self) -> Picture:
        outside = cv2.fillConvexPoly(np.ones_like(self.seen), self.devil_px.round().astype(np.int32), 0)
        return np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3) * MM_PER_PX)

    @cached_property
    def behind(self) -> Picture:
        """A mask of what lies off the table, or nearly, and is not Devil."""
        rows = np.arange(ZONE_PX)[:, None] > self.devil_px[:, 1].mean() - 10 / MM_PER_PX
        return np.asarray(self.seen & rows & (self.from_devil_mm > 4), np.uint8)

    def minus(self, other: "Zone") -> Picture:
        return np.asarray(difference(self.tones, other.tones, forgiving=True) * other.seen[..., None])


def find_contact(stage: Stage, views: Sequence[View], in_place_s: float, hands: WindowSearch) -> Flick:
    """`views` run from well before the launch to after it. Devil was last in place at `in_place_s`."""
    nearest = (min(views, key=lambda view: abs(view.time_s - in_place_s - shift_s)) for shift_s in MOMENTS_S)
    zones = [Zone.of(stage, view) for view in dict.fromkeys(nearest)]
    backgrounds = [Zone.of(stage, view) for view in dict.fromkeys((stage.first, views[-1], views[0]))]
    votes: list[Flick] = []
    for zone in zones:
        foreground = _foreground(zone, backgrounds)
        if hand := _hand(zone, foreground, hands):
            votes.append(_touch(zone, hand, foreground, launched=zone.time_s > in_place_s))
            if len(votes) >= 2 and len(set(votes)) == 1 and votes[0] is not Flick.UNKNOWN:
                break
    if not votes:
        return Flick.NONE if _clearly_nothing(stage, zones, backgrounds) else Flick.UNKNOWN
    by_hand = [vote for vote in votes if vote in (Flick.HAND, Flick.GLOVE)]
    tools = votes.count(Flick.TOOL)
    if tools >= 2 and tools > 2 * len(by_hand):
        return Flick.TOOL
    return by_hand[0] if len(by_hand) > 3 * tools and 2 * len(by_hand) >= len(votes) else Flick.UNKNOWN


def _foreground(zone: Zone, backgrounds: Sequence[Zone]) -> Picture:
    """What stands out against the emptiest of the backgrounds."""
    masks = [solid(zone.minus(background)) & zone.behind for background in backgrounds]
    # A hand in a background leaves a ghost, where that background alone differs from the zone.
    ghosts = [
        int((mask & ~np.bitwise_or.reduce([m for m in masks if m is not mask] or [mask])).sum())
        for mask in masks
    ]
    best = max(range(len(masks)), key=lambda index: int(masks[index].sum()) - 3 * ghosts[index])
    return opened(masks[best], 2)


def _hand(zone: Zone, foreground: Picture, hands: WindowSearch) -> Hand | None:
    """Look where the foreground lies, and failing that, straight behind Devil."""
    places_px = np.argwhere(foreground & (zone.from_devil_mm < 2 * HAND_BEHIND_MM))[:, ::-1] - MIDDLE_PX
    offsets_px = [np.array([0, HAND_BEHIND_MM / MM_PER_PX])]
    if len(places_px) * MM_PER_PX**2 > 4 * STIRRED_MM2:
        middle_px = places_px.mean(axis=0)
        offsets_px.insert(0, middle_px)
    for right, down in offsets_px:
        x, y = MIDDLE_PX + np.array([right, down])
        window = Window((x, y), WINDOW_MM / MM_PER_PX, np.arctan2(-right, down))
        if hand := hands.find_in_window(window.cut(zone.picture, WINDOW_PX)):
            to_zone = window.to_picture(WINDOW_PX)
            return Hand(hand.landmarks_px @ to_zone[:, :2].T + to_zone[:, 2], hand.score)
    return None


def _touch(zone: Zone, hand: Hand, foreground: Picture, *, launched: bool) -> Flick:
    """What this one frame says."""
    points = hand.landmarks_px.round().astype(np.int32)
    palm = cv2.fillConvexPoly(np.zeros_like(foreground), cv2.convexHull(points[PALM]), 1)
    body: Picture = cv2.polylines(
        palm.copy(), [cv2.convexHull(points[PALM])], True, 1, round(2 * PALM_RADIUS_MM / MM_PER_PX)
    )
    cv2.polylines(
        body, [points[digit] for digit in DIGITS], False, 1, round(2 * FINGER_RADIUS_MM / MM_PER_PX)
    )
    if not (palm & zone.seen).any():
        return Flick.UNKNOWN
    flesh = (palm & foreground if (palm & foreground).any() else palm & zone.seen) > 0
    own = np.median(zone.tones[flesh], axis=0)
    # What the picture's border cuts off may be thick.
    thin = foreground & ~opened(foreground | (1 - zone.seen), round(TOOL_WIDTH_MM / MM_PER_PX))
    inside = shown(zone.picture, hand.landmarks_px)
    gap_mm = zone.from_devil_mm[points[inside, 1], points[inside, 0]].min(initial=np.inf)
    tool_mm = _tool_length_mm(zone, thin & ~body, body, own, gap_mm)
    if tool_mm >= TOOL_LENGTH_MM:
        return Flick.TOOL
    if tool_mm >= STUB_LENGTH_MM or gap_mm > TIP_AT_CARD_MM * (1.5 if launched else 1) * min(
        1.0, zone.lane_share / 0.85
    ):
        return Flick.UNKNOWN
    return Flick.GLOVE if _is_dyed(np.median(zone.picture[flesh], axis=0)) else Flick.HAND


def _tool_length_mm(zone: Zone, unexplained: Picture, body: Picture, own: Picture, gap_mm: float) -> float:
    """Of something thin that runs from the hand to the card and is no finger of that hand, or 0."""
    count, labels = pieces(unexplained)
    beside_hand = grown(body, 11)
    for label in np.flatnonzero(np.bincount(labels[beside_hand > 0], minlength=count)[1:]) + 1:
        piece = labels == label
        width_mm, length_mm = np.sort(cv2.minAreaRect(np.argwhere(piece).astype(np.float32))[1]) * MM_PER_PX
        leads_to_card = zone.from_devil_mm[piece].min() < min(TIP_AT_CARD_MM, max(gap_mm - 15, 8))
        if not leads_to_card or length_mm < STUB_LENGTH_MM or width_mm > min(TOOL_WIDTH_MM, length_mm / 1.3):
            continue
        tint = np.median(zone.tones[piece], axis=0) - own
        if np.ptp(tint) > OWN_COLOUR_TONES or min(length_mm, 1.5 * gap_mm) > NO_FINGER_MM:
            return float(length_mm)
    return 0.0


def _is_dyed(colour: Picture) -> bool:
    """Only names the flick: a glove and a hand get the same call."""
    hue_deg, saturation, _ = cv2.cvtColor(colour.astype(np.float32)[None, None], cv2.COLOR_BGR2HSV)[0, 0]
    return bool(saturation > 0.3 and SKIN_HUES_DEG[1] < hue_deg < 360 + SKIN_HUES_DEG[0])


def _clearly_nothing(stage: Stage, zones: Sequence[Zone], backgrounds: Sequence[Zone]) -> bool:
    """The place behind Devil is lit and in full view, and nothing in it stirred from first to last."""
    _, along_mm, height_mm = stage.setup.lane.camera_mm
    first = zones[0]
    reach = np.hypot(*(np.indices((ZONE_PX, ZONE_PX)) - MIDDLE_PX[0])) * MM_PER_PX
    close = (reach < NOTHING_WITHIN_MM / 2) & (np.arange(ZONE_PX)[:, None] > MIDDLE_PX[1])
    times_s = [zone.time_s for zone in zones]
    if (
        along_mm / height_mm > MAX_SIGHT_SLOPE
        or not first.seen[close].all()
        or first.time_s - min(times_s) < 0.1
    ):
        return False
    if np.median(first.picture[close].max(axis=1)) < LIT_LEVEL:
        return False
    watched = first.behind & (reach < NOTHING_WITHIN_MM) & (first.from_devil_mm > 12)

    def is_empty(other: Zone) -> bool:
        return bool((changed(first.minus(other), FAINT_TONES) & watched).sum() * MM_PER_PX**2 < STIRRED_MM2)

    # Devil itself may fly across the place, so one empty frame after the launch is enough.
    earlier, later = ([zone for zone in zones if way * (zone.time_s - first.time_s) > 0] for way in (-1, 1))
    return all(map(is_empty, [*backgrounds, *earlier])) and any(map(is_empty, later))
