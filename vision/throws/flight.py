"""Was the card in the air? Only a sliding card keeps the size and shape that the plane predicts."""

from dataclasses import dataclass, field, replace

import numpy as np

from vision.motion.reference import RegisteredFootage, RegisteredFrame, fresh
from vision.pictures import Millimetres
from vision.table.appearance import appearance_in, are_unlike, detail_likeness, likeness
from vision.throws.poses import Pose, StraightWay
from vision.throws.silhouette import SlideTrack
from vision.throws.throw import Throw

MOST_READ = 48
MAX_FRAMES = 12
SURE_HANG_FRAMES, PROOFS = 3, 2
SEEN_SLIDING_MM, SEEN_SLIDING_FRAMES = 90.0, 3  # over less, a low hop looks the same
UNSEEN_SHARE = 0.5  # of its way, in one step
PRINTED = 0.95  # a look's likeness to itself, which grows with its detail
CLOSELY_FOLLOWED = 0.95  # a likeness at which the shape of the print is proof enough


@dataclass(frozen=True, eq=False)
class Flight:
    airborne: bool | None  # None: not seen (H7)
    slide_mm: dict[float, Millimetres] = field(default_factory=dict)  # its middle, by each frame's time


def read_flight(
    footage: RegisteredFootage, throw: Throw, after: RegisteredFrame, *, in_full_view: bool
) -> Flight:
    """`in_full_view`: nothing covered the card as it lay at its start."""
    table_map, lane, launch = throw.table_map, throw.table_map.lane, throw.launch
    assert throw.landing
    start_mm, rest_mm = launch.corners_mm, lane.from_plane(throw.landing.corners_mm)
    start_look, rest_look = appearance_in(launch.before, lane, start_mm), appearance_in(after, lane, rest_mm)
    if in_full_view and are_unlike(start_look, rest_look):
        return Flight(True)  # it has turned over
    if likeness(start_look, rest_look) < likeness(start_look, rest_look[::-1, ::-1]):
        rest_mm = np.roll(rest_mm, 2, axis=0)
    frames = fresh(footage.between(launch.in_place.time_s, throw.landing.still_s, MOST_READ))
    if len(frames) < 3:
        return Flight(None)
    way = StraightWay(lane, start_mm, rest_mm, frames, after)
    origin_mm = start_mm.mean(axis=0)
    along_way = replace(lane, origin_mm=origin_mm, forward=(rest_mm.mean(axis=0) - origin_mm) / way.length_mm)
    slide = SlideTrack(table_map, launch, rest_mm, frames[0], after)
    chosen = np.linspace(1, len(frames) - 2, min(len(frames) - 2, MAX_FRAMES)).round().astype(int)
    printed = detail_likeness(rest_look, rest_look) > PRINTED  # a plain back fits any shape
    under_way: list[Pose] = []
    flat_mm: dict[float, Millimetres] = {}
    hang = longest_hang = unseen = proofs = 0
    for frame in (frames[index] for index in chosen):
        pose = way.pose(frame)
        unseen += pose is None
        if pose and (not pose.is_flat or way.is_under_way(pose)):
            under_way.append(pose)
            if pose.is_flat:
                flat_mm[frame.time_s] = along_way.to_plane(pose.place_mm)
            hang = hang + 1 if pose.is_in_air else 0
            longest_hang = max(hang, longest_hang)
        # Blur or a shadow can lose a sliding card's print too, so losing it proves nothing by itself.
        if pose and pose.is_in_air and proofs < PROOFS:
            by_print = printed and pose.likeness >= CLOSELY_FOLLOWED and pose.is_lifted
            proofs += by_print or slide.is_left_in(frame, way.step_mm(frame))
        if longest_hang >= SURE_HANG_FRAMES and proofs == PROOFS:
            return Flight(True)
    flat, in_air = len(flat_mm), sum(pose.is_in_air for pose in under_way)
    if longest_hang == SURE_HANG_FRAMES - 1 and proofs == PROOFS and in_air >= 0.3 * len(under_way):
        return Flight(True)
    # The frame in which it starts is blurred unevenly, and may fit badly.
    seen_throughout = flat >= max(SEEN_SLIDING_FRAMES, 0.7 * len(under_way), 5 * in_air) and not unseen
    # A stall can hide a whole flight, and leave only its first moment and the skid after it.
    steps_mm = np.diff([0, *(pose.place_mm[1] for pose in under_way)])
    seen_throughout = seen_throughout and steps_mm.max() < UNSEEN_SHARE * way.length_mm
    return Flight(False, flat_mm) if seen_throughout and way.length_mm >= SEEN_SLIDING_MM else Flight(None)
