"""What touched Devil as it left: a hand, a tool, or nothing. Only what is seen counts (H7)."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from referee.facts import Flick
from vision.detect.hands.hand import Hand, Window
from vision.games.jump.stage import Stage, View
from vision.motion.difference import changed
from vision.pictures import Picture
from vision.throws.touch import shows_stub, touch
from vision.throws.zone import MIDDLE_PX, MM_PER_PX, ZONE_PX, Zone, foreground_in

WINDOW_MM, WINDOW_PX = 250.0, 224
MOMENTS_S = (0.0, 0.12, -0.15, 0.3, -0.35)  # from the last frame with Devil in place
HAND_BEHIND_MM = 85.0  # from the card to the middle of a hand that flicks it

NOTHING_WITHIN_MM = 130.0
STIRRED_MM2 = 250.0  # less than a fingertip
FAINT_TONES = 7
LIT_LEVEL = 28  # in a darker place, a black glove could go unseen
MAX_SIGHT_SLOPE = 1.2  # from farther across the table, its edge hides a hand


class WindowSearch(Protocol):
    def find_in_window(self, window: Picture) -> Hand | None: ...


def find_contact(stage: Stage, views: Sequence[View], in_place_s: float, hands: WindowSearch) -> Flick:
    """`views` run from well before the launch to after it. Devil was last in place at `in_place_s`."""
    nearest = (min(views, key=lambda view: abs(view.time_s - in_place_s - shift_s)) for shift_s in MOMENTS_S)
    zones = [Zone.of(stage, view) for view in dict.fromkeys(nearest)]
    backgrounds = [Zone.of(stage, view) for view in dict.fromkeys((stage.first, views[-1], views[0]))]
    votes: list[Flick] = []
    stubs = 0
    for zone in zones:
        foreground, launched = foreground_in(zone, backgrounds), zone.time_s > in_place_s
        if hand := _hand(zone, foreground, hands):
            votes.append(touch(zone, hand, foreground, launched=launched))
            stubs += shows_stub(zone, hand, foreground, backgrounds[0], launched=launched)
            if len(votes) >= 2 and len(set(votes)) == 1 and votes[0] is not Flick.UNKNOWN and not stubs:
                break
    if not votes:
        return Flick.NONE if _clearly_nothing(stage, zones, backgrounds) else Flick.UNKNOWN
    by_hand = [vote for vote in votes if vote in (Flick.HAND, Flick.GLOVE)]
    tools = votes.count(Flick.TOOL)
    if tools >= 2 and tools > 2 * len(by_hand):
        return Flick.TOOL
    agreed = len(by_hand) > 3 * tools and 2 * len(by_hand) >= len(votes)
    return by_hand[0] if agreed and stubs < 2 else Flick.UNKNOWN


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
