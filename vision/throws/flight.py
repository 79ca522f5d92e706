"""Was Devil in the air? Only a sliding card keeps the size and shape that the plane predicts."""

from collections.abc import Sequence

import numpy as np

from vision.detect.cards.patches import Pyramid
from vision.games.jump.resting import Resting
from vision.games.jump.stage import Stage, View
from vision.table.appearance import are_unlike, likeness, print_at
from vision.table.lane import shown
from vision.throws.poses import Pose, StraightWay
from vision.throws.silhouette import SlideTrack

MAX_FRAMES = 12
SURE_HANG_FRAMES, PROOFS = 3, 2
SEEN_SLIDING_MM, SEEN_SLIDING_FRAMES = 90.0, 3  # over less, a low hop looks the same
CLOSELY_FOLLOWED = 0.95  # a likeness at which the shape of the print is proof enough


def was_airborne(stage: Stage, views: Sequence[View], after: View, resting: Resting) -> bool | None:
    """`views` run from Devil in place to Devil at rest. None: not seen (H7)."""
    first, after, *views = (view.with_lane(resting.lane) for view in (stage.first, after, *views))
    start_px, rest_mm = stage.first.lane.to_px(stage.setup.devil_mm), resting.devil_mm
    assert rest_mm is not None
    start_mm, start_print = first.lane.to_mm(start_px), print_at(Pyramid(first.glance.picture), start_px)
    rest_print = after.print_at(rest_mm)
    if shown(first.glance.picture, start_px).all() and are_unlike(start_print, rest_print):
        return True  # it has turned over
    if likeness(start_print, rest_print) < likeness(start_print, rest_print[::-1, ::-1]):
        rest_mm = np.roll(rest_mm, 2, axis=0)
    way = StraightWay(start_mm, rest_mm, views, after)
    on_stage_mm = stage.first.lane.to_mm(first.lane.to_px(rest_mm))
    slide = SlideTrack(stage, on_stage_mm, views[0], after)
    chosen = np.linspace(1, len(views) - 2, max(min(len(views) - 2, MAX_FRAMES), 0)).round().astype(int)
    under_way: list[Pose] = []
    hang = longest_hang = unseen = proofs = 0
    for view in (views[index] for index in chosen):
        pose = way.pose(view)
        unseen += pose is None
        if pose and (not pose.is_flat or way.is_under_way(pose)):
            under_way.append(pose)
            hang = hang + 1 if pose.is_in_air else 0
            longest_hang = max(hang, longest_hang)
        # Blur or a shadow can lose a sliding card's print too, so losing it proves nothing by itself.
        if pose and pose.is_in_air and proofs < PROOFS:
            proofs += pose.likeness >= CLOSELY_FOLLOWED or slide.is_left_in(view, way.step_mm(view))
        if longest_hang >= SURE_HANG_FRAMES and proofs == PROOFS:
            return True
    flat, in_air = sum(pose.is_flat for pose in under_way), sum(pose.is_in_air for pose in under_way)
    if longest_hang == SURE_HANG_FRAMES - 1 and proofs == PROOFS and in_air >= 0.3 * len(under_way):
        return True
    # The frame in which it starts is blurred unevenly, and may fit badly.
    seen_throughout = flat >= max(SEEN_SLIDING_FRAMES, 0.7 * len(under_way), 5 * in_air) and not unseen
    return False if seen_throughout and way.length_mm >= SEEN_SLIDING_MM else None
