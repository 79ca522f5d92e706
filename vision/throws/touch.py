"""What one frame shows between a hand and the card: a fingertip, or something that the hand holds."""

import cv2
import numpy as np

from referee.dexterity.facts import Flick
from vision.detect.hands.hand import Hand
from vision.motion.difference import TONES_PER_E_FOLD, changed
from vision.motion.masks import closed, grown, opened, pieces
from vision.pictures import Picture
from vision.table.lane import shown
from vision.throws.zone import MM_PER_PX, Zone

TIP_AT_CARD_MM = 38.0  # a fingertip lies below the card, and a slanted camera moves it this far
MOVED_SHARE = 0.3  # of a palm, that stands out against the background
FINGER_RADIUS_MM, PALM_RADIUS_MM = 15.0, 24.0
STUB_LENGTH_MM, TOOL_LENGTH_MM = 12.0, 28.0  # beyond the fingers; a stub is too little to accuse anyone
NO_FINGER_MM = 64.0  # as long a thing of the hand's own colour is still no finger
SLIM_MM, SLIM_LENGTH_MM = 10.0, 40.0  # nor is one as slim as this, for so long
TOOL_WIDTH_MM, RIM_MM = 40.0, 15.0
OWN_TINT_TONES, OWN_LIGHT_TONES = 11, 15  # between a finger and its own palm
BLUR_SHARES = np.linspace(1, 0, 9) ** 2  # of the hand; most are small, as a little light tints a dark place
SHARP_TONES = 7  # between a thing and what lies round it
ONE_SIDE_SHARE = 0.2  # of that: a tool stands out on both sides

END_ON_SHARE = 0.7  # of the lane's length: seen from lower than this, a pen shrinks to a stub
SURROUNDING_COLOURS = 30
STUB_REACH_MM, STUB_MM2 = 25.0, (30.0, 500.0)

DIGITS = [list(range(first, first + 4)) for first in (1, 5, 9, 13, 17)]
PALM = [0, 1, 2, 5, 9, 13, 17]
SKIN_HUES_DEG = (-50, 70)  # of every skin, in any household light


def touch(zone: Zone, hand: Hand, foreground: Picture, *, launched: bool) -> Flick:
    """What this one frame says."""
    points = hand.landmarks_px.round().astype(np.int32)
    body: Picture = cv2.fillConvexPoly(np.zeros_like(foreground), cv2.convexHull(points[PALM]), 1)
    palm_has_moved = (foreground & body).sum() >= MOVED_SHARE * (zone.seen & body).sum()
    cv2.polylines(body, [cv2.convexHull(points[PALM])], True, 1, round(2 * PALM_RADIUS_MM / MM_PER_PX))
    cv2.polylines(
        body, [points[digit] for digit in DIGITS], False, 1, round(2 * FINGER_RADIUS_MM / MM_PER_PX)
    )
    if (flesh := _flesh(zone, hand, foreground)) is None:
        return Flick.UNKNOWN
    own = np.median(zone.tones[flesh], axis=0)
    whole = closed(foreground, 5)  # parts of a dark pen pass for shadow
    # What the picture's border cuts off may be thick.
    thin = whole & ~opened(whole | (1 - zone.seen), round(TOOL_WIDTH_MM / MM_PER_PX))
    inside = shown(zone.picture, hand.landmarks_px)
    gap_mm = zone.from_card_mm[points[inside, 1], points[inside, 0]].min(initial=np.inf)
    tool_mm = _tool_length_mm(zone, opened(thin & ~body, 3), body, own, gap_mm)
    if tool_mm >= TOOL_LENGTH_MM and gap_mm > FINGER_RADIUS_MM:  # a nearer finger may have made the flick
        return Flick.TOOL
    # A hand that is in every background shows no pen, and has not drawn back from the card either.
    drawn_back = launched and palm_has_moved
    reach_mm = TIP_AT_CARD_MM * (1.5 if drawn_back else 1) * min(1.0, zone.lane_share / 0.85)
    if tool_mm >= STUB_LENGTH_MM or gap_mm > reach_mm:
        return Flick.UNKNOWN
    return Flick.GLOVE if _is_dyed(np.median(zone.picture[flesh], axis=0)) else Flick.HAND


def shows_stub(zone: Zone, hand: Hand, foreground: Picture, laid: Zone, *, launched: bool) -> bool:
    """Seen end on, a pen is only a spot of another colour at the card: cause to doubt, not to accuse."""
    if zone.lane_share > END_ON_SHARE or (flesh := _flesh(zone, hand, foreground)) is None:
        return False
    beside = (zone.behind > 0) & (zone.from_card_mm < STUB_REACH_MM)
    if not beside.any():
        return False
    # Any colour that the floor or the table has there will do, as the card hid a part of both.
    surroundings = laid.tones[beside][:: beside.sum() // SURROUNDING_COLOURS + 1, None]
    watched = beside & (changed(zone.minus(laid)) > 0) | (zone.overhang > 0) & launched
    own = np.median(zone.tones[flesh], axis=0)
    foreign = np.zeros_like(foreground)
    foreign[watched] = _is_foreign(zone.tones[watched], own, surroundings).all(axis=0)
    count, labels = pieces(opened(foreign, 2))
    sizes_mm2 = np.bincount(labels.ravel(), minlength=count) * MM_PER_PX**2
    held = np.unique(labels[grown(foreground, 7) > 0])
    return any(STUB_MM2[0] < sizes_mm2[label] < STUB_MM2[1] for label in held if label)


def _is_foreign(tones: Picture, own: Picture, behind: Picture) -> Picture:
    """Neither the hand's `own` colour, nor the blur where that meets what lies `behind`."""
    hand_light, light_behind = (np.exp(each.astype(float) / TONES_PER_E_FOLD) for each in (own, behind))
    blurs = (
        TONES_PER_E_FOLD * np.log(share * hand_light + (1 - share) * light_behind) for share in BLUR_SHARES
    )
    unlike_hand, *unlike_blurs = (
        np.abs(_tints(tones) - _tints(blur)).max(axis=-1) > OWN_TINT_TONES for blur in blurs
    )
    lighter = tones[..., 1] > np.maximum(own[1], behind[..., 1]).astype(float) + OWN_LIGHT_TONES
    return np.asarray(unlike_hand & (np.all(unlike_blurs, axis=0) | lighter))


def _tints(tones: Picture) -> Picture:
    return np.asarray(tones[..., ::2].astype(np.float32) - tones[..., 1:2])


def _flesh(zone: Zone, hand: Hand, foreground: Picture) -> Picture | None:
    """Where the hand's own colour shows: on its palm, or if the picture cuts that off, along its fingers."""
    points = hand.landmarks_px.round().astype(np.int32)
    palm = cv2.fillConvexPoly(np.zeros_like(foreground), cv2.convexHull(points[PALM]), 1)
    fingers = cv2.polylines(np.zeros_like(foreground), [points[digit] for digit in DIGITS], False, 1, 3)
    places = (palm & foreground, palm & zone.seen, fingers & foreground)
    return next((place > 0 for place in places if place.any()), None)


def _tool_length_mm(zone: Zone, unexplained: Picture, body: Picture, own: Picture, gap_mm: float) -> float:
    """Of something thin that runs from the hand to the card and is no finger of that hand, or 0."""
    count, labels = pieces(unexplained)
    beside_hand = grown(body, 11)
    for label in np.flatnonzero(np.bincount(labels[beside_hand > 0], minlength=count)[1:]) + 1:
        piece = labels == label
        width_mm, length_mm = np.sort(cv2.minAreaRect(np.argwhere(piece).astype(np.float32))[1]) * MM_PER_PX
        from_card_mm = zone.from_card_mm[piece]
        leads_to_card = from_card_mm.min() < min(TIP_AT_CARD_MM, max(gap_mm - 15, 8))
        if not leads_to_card or length_mm < STUB_LENGTH_MM or width_mm > min(TOOL_WIDTH_MM, length_mm / 1.3):
            continue
        if from_card_mm.max() < RIM_MM and np.ptp(from_card_mm) < length_mm / 3:
            continue  # the card's own edge, as it lifts
        colour, mask = np.median(zone.tones[piece], axis=0), piece.astype(np.uint8)
        beside = zone.tones[(grown(mask, 9) & ~grown(mask, 3)) > 0]
        around = np.median(beside, axis=0)
        if (np.abs(beside - colour).max(axis=1) < SHARP_TONES).mean() > ONE_SIDE_SHARE:
            continue  # only a change of light on the floor, or the rim of a leg that has swayed
        slim = piece.sum() * MM_PER_PX**2 / length_mm < SLIM_MM and min(length_mm, gap_mm) > SLIM_LENGTH_MM
        if _is_foreign(colour, own, around) or slim or min(length_mm, 1.5 * gap_mm) > NO_FINGER_MM:
            return float(length_mm)
    return 0.0


def _is_dyed(colour: Picture) -> bool:
    """Only names the flick: a glove and a hand get the same call."""
    hue_deg, saturation, _ = cv2.cvtColor(colour.astype(np.float32)[None, None], cv2.COLOR_BGR2HSV)[0, 0]
    return bool(saturation > 0.3 and SKIN_HUES_DEG[1] < hue_deg < 360 + SKIN_HUES_DEG[0])
