"""Whether a falling card showed one side, then the other, and then the first again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

import cv2
import numpy as np

from vision.detect.cards.card import scaled
from vision.games.flip.arrival import Arrival
from vision.games.flip.release import Release
from vision.motion.difference import changed, difference
from vision.motion.masks import closed, opened, pieces
from vision.pictures import Picture, Pixels
from vision.table.change import Change
from vision.throws.fall import Glimpse

BROADSIDE, NARROWER = 0.3, 0.75  # of a flat card's area; of its area before and after
LEAST_PX = 6
COLOUR_UNITS = np.array([45.0, 5.0, 5.0])  # a tilt changes the light, but hardly the two tints
SAME_SIDE, OTHER_SIDE = 1.5, 1.5  # in those units: between two looks at one side, and more than that again
SEEN_EDGE_ON_GAIN = 1.5
TINT_SLACK = 0.15
LONGEST_SIDE_SHARE = 0.55  # of the fall: a whole turn shows neither side for more than half of it
TABLE_SHARES = np.linspace(0, 0.25, 4)[:, None]  # of the colour of a blurred card


@dataclass(frozen=True, eq=False)
class _Look:
    share: float  # of the area that it would have, lying flat at that height
    colour: Pixels | None = None
    behind: Pixels | None = None  # the colour that a blur mixes in


def changed_sides_twice(change: Change, arrival: Arrival, release: Release | None) -> bool:
    """From level to level, that takes a whole turn. Between the two it must have been seen to narrow."""
    looks = list(_looks(change, arrival, release))
    shares = [look.share for look in looks]
    broad = [index for index, look in enumerate(looks) if look.colour is not None and look.share > BROADSIDE]
    unlike = {
        (one, other): min(_distance(looks[one], looks[other]), _distance(looks[other], looks[one]))
        for one, other in combinations(broad, 2)
    }
    if broad and _lingers(
        [unlike.get((index, broad[-1]), np.inf) < SAME_SIDE for index in range(len(looks))]
    ):
        return False
    for first, second, third in combinations(broad, 3):
        if (alike := unlike[first, third]) < SAME_SIDE and _narrows(shares[first : third + 1]):
            twice = _narrows(shares[first : second + 1]) and _narrows(shares[second : third + 1])
            lead = min(unlike[first, second], unlike[second, third]) - alike
            if lead * (SEEN_EDGE_ON_GAIN if twice else 1) > OTHER_SIDE:
                return True
    return False


def _looks(change: Change, arrival: Arrival, release: Release | None) -> Iterator[_Look]:
    now, glimpses = change.still.frame, {each.frame.time_s: each for each in arrival.fall.glimpses}
    if len(glimpses) < 2:
        return
    if release:
        held = np.zeros(now.tones.shape[:2], np.uint8)
        cv2.fillConvexPoly(held, scaled(release.small_px, 0.85).round().astype(np.int32), 1)
        yield _Look(1.0, _colour(release.frame.tones, held & changed(release.frame.minus(now))))
    # The hand stays about where it let go, so it is a part of this.
    frames = [*(each.frame.tones for each in glimpses.values()), arrival.landed.tones]
    background = np.partition(frames, len(frames) // 2, axis=0)[len(frames) // 2]
    for time_s in (blobs.frame.time_s for blobs in arrival.falls.seen):
        if min(glimpses) <= time_s <= max(glimpses):
            yield _in_flight(glimpses[time_s], background) if time_s in glimpses else _Look(0.0)
    yield _Look(1.0, _colour(now.tones, change.table_map.mask_of(scaled(arrival.rest_mm, 0.9))))


def _in_flight(glimpse: Glimpse, background: Picture) -> _Look:
    tones = glimpse.frame.tones
    count, labels = pieces(opened(closed(changed(difference(tones, background, forgiving=True)), 3), 3))
    shared_px = np.bincount(labels[(glimpse.mask > 0) & (labels > 0)], minlength=count)
    if not shared_px.any():
        return _Look(0.0)
    card = np.asarray(labels == shared_px.argmax(), np.uint8)
    core = cv2.erode(card & glimpse.mask, np.ones((3, 3), np.uint8))
    share = glimpse.share * cv2.countNonZero(card) / cv2.countNonZero(glimpse.mask)
    return _Look(share, _colour(tones, core), _colour(background, core))


def _lingers(shows_last_side: Sequence[bool]) -> bool:
    longest = max((len(list(run)) for shows, run in groupby(shows_last_side) if shows), default=0)
    return longest > LONGEST_SIDE_SHARE * (len(shows_last_side) - 2)


def _narrows(shares: Sequence[float]) -> bool:
    return any(
        shares[index] < NARROWER * min(max(shares[:index]), max(shares[index + 1 :]), 1.2)
        for index in range(1, len(shares) - 1)
    )


def _distance(look: _Look, other: _Look) -> float:
    """If it is the other, blurred. A strong tint changes with the light more than a weak one."""
    assert look.colour is not None and other.colour is not None
    behind = other.colour if look.behind is None else look.behind
    slack = 1 + TINT_SLACK * np.abs(look.colour[1:]).max() * np.array([0, 1, 1])
    blends = TABLE_SHARES * behind + (1 - TABLE_SHARES) * other.colour
    return float(np.linalg.norm((look.colour - blends) / slack, axis=1).min())


def _colour(tones: Picture, mask: Picture) -> Pixels | None:
    if cv2.countNonZero(mask) < LEAST_PX:
        return None
    blue, green, red, _ = cv2.mean(tones, mask)
    return np.asarray(np.array([green, blue - green, red - green]) / COLOUR_UNITS)
