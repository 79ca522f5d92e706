"""What touched the card as it left: a hand, a tool, or nothing. Only what is seen counts (H7)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import cv2
import numpy as np

from calibration.plane import transform
from referee.dexterity.facts import Flick
from vision.detect.hands.hand import Hand, Window, WindowSearch
from vision.motion.difference import changed
from vision.motion.masks import opened, pieces
from vision.motion.reference import RegisteredFootage, RegisteredFrame
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane
from vision.throws.launch import Launch
from vision.throws.touch import END_ON_SHARE, shows_stub, touch
from vision.throws.zone import MIDDLE_PX, MM_PER_PX, ZONE_PX, Zone, foreground_in

WINDOW_MM, SMALL_WINDOW_MM, SMALL_HAND_MM = 250.0, 160.0, 45.0
MOMENTS_S = (0.0, 0.12, -0.15, 0.3, -0.35)  # from the last frame with the card in place
MORE_MOMENTS_S = (-0.07, -0.25, -0.55)
EMPTY_S = 1.5  # before the launch, the hand may not have come yet
HAND_BEHIND_MM = 85.0  # from the card to the middle of a hand that flicks it
ARM_PX, APART_RAD = 9, 0.15
TELLING = Flick.TOOL, Flick.HAND, Flick.GLOVE, Flick.UNKNOWN  # the most first

NOTHING_WITHIN_MM = 130.0
STIRRED_MM2 = 250.0  # less than a fingertip
FAINT_TONES = 7
LIT_LEVEL = 28  # in a darker place, a black glove could go unseen
MAX_SIGHT_SLOPE = 1.2  # from farther across the table, its edge hides a hand


@dataclass(frozen=True, eq=False)
class Contact:
    flick: Flick
    shown_s: float | None = None  # the frame that best shows a tool, or that nothing was there
    hands_mm: list[Millimetres] = field(default_factory=list)  # what of the table each sighting hides


def find_contact(
    footage: RegisteredFootage, lane: Lane, launch: Launch, until_s: float, hands: WindowSearch
) -> Contact:
    """It reads the footage from well before the launch, and no further than `until_s`."""
    in_place_s = launch.in_place.time_s

    made: dict[float, Zone] = {}

    def zones_at(*times_s: float) -> list[Zone]:
        return zones_of(footage.nearest(*(min(time_s, until_s) for time_s in times_s)))

    def zones_of(frames: list[RegisteredFrame]) -> list[Zone]:
        frames = frames or [launch.in_place]
        for frame in sorted(frames, key=lambda each: each.time_s):  # as a video is decoded
            made[frame.time_s] = made.get(frame.time_s) or Zone.of(lane, launch.corners_mm, frame)
        return [made[frame.time_s] for frame in frames]

    earlier = footage.roughly_at(in_place_s - 2 * EMPTY_S, in_place_s - EMPTY_S)
    backgrounds = zones_of([*earlier[:1], *footage.nearest(until_s), *earlier[1:]])
    zones = zones_at(*(in_place_s + shift_s for shift_s in MOMENTS_S))
    contact = _by_vote(zones, backgrounds, launch, partial(_hands, hands=hands))
    if contact is None and launch.seen and _clearly_nothing(lane, zones, backgrounds):
        return Contact(Flick.NONE, in_place_s)
    if contact and contact.flick is not Flick.UNKNOWN:
        return contact
    zones = zones_at(*(in_place_s + shift_s for shift_s in (*MOMENTS_S, *MORE_MOMENTS_S)))
    if contact:  # the frames disagree
        contact = _by_vote(zones, backgrounds, launch, partial(_hands, hands=hands))
    else:  # a hand that waits below the table looks small, and poor light drowns it in noise
        zones, backgrounds = ([zone.smoothed() for zone in each] for each in (zones, backgrounds))
        contact = _by_vote(zones, backgrounds, launch, partial(_small_hands, hands=hands))
        contact = None if contact and contact.flick is Flick.TOOL else contact  # too faint to accuse anyone
    return contact or Contact(Flick.UNKNOWN)


def _by_vote(
    zones: list[Zone], backgrounds: list[Zone], launch: Launch, find: Callable[[Zone, Picture], list[Hand]]
) -> Contact | None:
    """None if no frame shows a hand."""
    votes: list[Flick] = []
    with_tool_s: list[float] = []
    hands_mm: list[Millimetres] = []
    stubs = 0
    for zone in zones:
        foreground, launched = foreground_in(zone, backgrounds), zone.time_s > launch.in_place.time_s
        if found := find(zone, foreground):
            # One hand may only steady the card while the other holds a pen.
            touches = {touch(zone, hand, foreground, launched=launched): hand for hand in found}
            votes.append(next(each for each in TELLING if each in touches))
            with_tool_s += [zone.time_s] if votes[-1] is Flick.TOOL else []
            hands_mm.append(_in_lane_mm(touches[votes[-1]], zone, launch))
            stubs += shows_stub(zone, touches[votes[-1]], foreground, backgrounds[0], launched=launched)
            plain = not stubs and zone.lane_share > END_ON_SHARE  # end on, a pen shows in few frames
            if plain and len(votes) >= 2 and len(set(votes)) == 1 and votes[0] is not Flick.UNKNOWN:
                break
    if not votes:
        return None
    by_hand = [vote for vote in votes if vote in (Flick.HAND, Flick.GLOVE)]
    tools = votes.count(Flick.TOOL)
    if tools >= 2 and tools > 2 * len(by_hand):
        return Contact(Flick.TOOL, with_tool_s[0], hands_mm)
    agreed = len(by_hand) > 3 * tools and 2 * len(by_hand) >= len(votes)
    return Contact(by_hand[0] if agreed and stubs < 2 else Flick.UNKNOWN, None, hands_mm)


def _in_lane_mm(hand: Hand, zone: Zone, launch: Launch) -> Millimetres:
    to_lane = cv2.getPerspectiveTransform(
        zone.card_px.astype(np.float32), launch.corners_mm.astype(np.float32)
    )
    return transform(hand.landmarks_px, np.asarray(to_lane, float))


def _hands(zone: Zone, foreground: Picture, hands: WindowSearch) -> list[Hand]:
    """Look on each side if arms come from two, then where the foreground lies, then straight behind."""
    places_px = np.argwhere(foreground & (zone.from_card_mm < 2 * HAND_BEHIND_MM))[:, ::-1] - MIDDLE_PX
    groups_px = [places_px] if len(places_px) * MM_PER_PX**2 > 4 * STIRRED_MM2 else []
    sides_px = _arms_from_two_sides(np.argwhere(opened(foreground, ARM_PX))[:, ::-1] - MIDDLE_PX)
    behind_px = np.array([[0, HAND_BEHIND_MM / MM_PER_PX]])
    for tried_px in (sides_px, groups_px, [behind_px]):
        if found := [hand for each in tried_px if (hand := _hand_at(zone, each.mean(axis=0), hands))]:
            return found
    return []


def _small_hands(zone: Zone, foreground: Picture, hands: WindowSearch) -> list[Hand]:
    """At the end of the largest thing that stands out, with the fingers pointing on from its arm."""
    count, labels = pieces(opened(foreground, ARM_PX))
    if count < 2:
        return []
    arm = labels == 1 + np.bincount(labels.ravel())[1:].argmax()
    places_px, from_card_mm = np.argwhere(arm)[:, ::-1], zone.from_card_mm[arm]
    end_px = places_px[from_card_mm < from_card_mm.min() + SMALL_HAND_MM].mean(axis=0)
    on_px = end_px - places_px.mean(axis=0)
    on_px = on_px / max(np.linalg.norm(on_px), 1) * SMALL_HAND_MM / MM_PER_PX
    # A hand of the floor's colour lies beyond the end of its sleeve.
    windows = (
        Window.facing(end_px + share * on_px, end_px + 2 * on_px, SMALL_WINDOW_MM / MM_PER_PX)
        for share in (0.2, 0.9)
    )
    return list(islice(filter(None, (window.search(zone.picture, hands) for window in windows)), 1))


def _arms_from_two_sides(places_px: Pixels) -> list[Pixels]:
    """The places near the card in two groups, if the widest gap between their bearings parts two hands."""
    reach_mm = np.linalg.norm(places_px, axis=1) * MM_PER_PX
    places_px = places_px[(reach_mm > HAND_BEHIND_MM) & (reach_mm < 2 * HAND_BEHIND_MM)]
    bearings_rad = np.arctan2(places_px[:, 0], places_px[:, 1])
    order = np.argsort(bearings_rad)
    gaps_rad = np.diff(bearings_rad[order])
    if gaps_rad.max(initial=0) < APART_RAD:
        return []
    sides_px = np.split(places_px[order], [int(gaps_rad.argmax()) + 1])
    if min(map(len, sides_px)) * MM_PER_PX**2 < 4 * STIRRED_MM2:
        return []
    return [side * HAND_BEHIND_MM / MM_PER_PX / np.linalg.norm(side.mean(axis=0)) for side in sides_px]


def _hand_at(zone: Zone, offset_px: Pixels, hands: WindowSearch) -> Hand | None:
    """With its fingers towards the card."""
    return Window.facing(MIDDLE_PX + offset_px, MIDDLE_PX, WINDOW_MM / MM_PER_PX).search(zone.picture, hands)


def _clearly_nothing(lane: Lane, zones: Sequence[Zone], backgrounds: Sequence[Zone]) -> bool:
    """The place behind the card is lit and in full view, and nothing in it stirred from first to last."""
    _, along_mm, height_mm = lane.camera_mm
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
    watched = first.behind & (reach < NOTHING_WITHIN_MM) & (first.from_card_mm > 12)
    muted = first.muted()

    def is_empty(other: Zone) -> bool:
        stirred = changed(muted.minus(other.muted()), FAINT_TONES) & watched
        return bool(stirred.sum() * MM_PER_PX**2 < STIRRED_MM2)

    # The card itself may fly across the place, so one empty frame after the launch is enough.
    earlier, later = ([zone for zone in zones if way * (zone.time_s - first.time_s) > 0] for way in (-1, 1))
    return all(map(is_empty, [*backgrounds, *earlier])) and any(map(is_empty, later))
