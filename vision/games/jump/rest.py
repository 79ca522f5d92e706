"""The scene once everything lies still: Devil, the row, and the plane that they give together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.fit import fits
from calibration.plane import inverse
from vision.detect.cards.card import Card
from vision.detect.cards.finder import is_in_picture
from vision.detect.cards.patches import Pyramid
from vision.games.jump.creatures import last_creature
from vision.games.jump.landing import find_devil
from vision.games.jump.resting import Resting
from vision.games.jump.stage import Stage, View
from vision.motion.registration import Anchor, Placement
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane, box
from vision.table.scene import plane_from
from vision.table.tracking import Look

FLAT_SLACK = 1.4  # a large sleeve uses up half of the usual tolerance


@dataclass(frozen=True, eq=False)
class Rest:
    resting: Resting
    devil_mm: Millimetres | None  # in the stage's lane, which the resting scene's own improves on
    row_lost: bool  # a creature that could be the farthest was not found again


def find_rest(stage: Stage, before: View, still: Sequence[View], patches: Sequence[Picture]) -> Rest:
    """`still` are views of the resting scene, the latest last. Devil is sought in the `patches`."""
    setup, pyramid = stage.setup, Pyramid(_averaged(still))
    placement = _exact_placement(stage, still[-1], pyramid.picture)
    lane = setup.lane.seen_from(placement.to_anchor)
    laid = {card: card.moved(inverse(placement.to_anchor)) for card in setup.scene.cards}
    known, now = dict(laid), Look(pyramid, lane)
    devil = find_devil(stage, before, still[-1], now, patches, known)
    row = [known[card] for card in setup.row.creatures]
    if devil is None or (exact_lane := _lane_with(stage, lane, devil)) is None:
        return Rest(Resting(pyramid.picture, lane, row, None, []), None, row_lost=False)

    devil = replace(devil, sleeved=max(devil.sleeved, (devil.sleeved + setup.devil.sleeved) / 2))
    sigma_mm = placement.sigma_px / lane.plane.px_per_mm(lane.to_plane(np.array([0, stage.row_end_mm])))[0]
    last = last_creature(setup, now, devil, sigma_mm)
    knocked_away = row[-1] is not laid[setup.row.creatures[-1]]
    row[-1] = last or row[-1]
    lost = not (last or knocked_away) or not is_in_picture(row[-1], pyramid.picture)
    others = [where for card, where in known.items() if card not in (setup.devil, *setup.row.creatures)]
    return Rest(Resting(pyramid.picture, exact_lane, row, devil, others), lane.to_mm(devil.corners_px), lost)


def _lane_with(stage: Stage, lane: Lane, devil: Card) -> Lane | None:
    """The lane on a plane that Devil has helped to fit, where it matters most. None if Devil is not flat."""
    scene, devil = stage.setup.scene, devil.moved(lane.plane.to_fitted)
    needed_px = np.array([card.corners_px for card in (*stage.setup.row.creatures, devil)])
    for start in (scene.plane, None):  # a few cards in one line can leave the first fit far out
        plane = plane_from(scene.picture, [*scene.cards, devil], start)
        if fits(plane, needed_px, FLAT_SLACK).all():
            return stage.setup.lane.on(plane).seen_from(lane.plane.to_fitted)
    return None


def _averaged(still: Sequence[View]) -> Picture:
    """Less noise, where the camera stands still."""
    if not all(view.placement.unmoved for view in still):
        still = still[-1:]
    total = still[0].glance.frame.colour()
    for count, view in enumerate(still[1:], 2):
        total = cv2.addWeighted(total, 1 - 1 / count, view.glance.frame.colour(), 1 / count, 0)
    return total


def _exact_placement(stage: Stage, after: View, picture: Picture) -> Placement:
    """The rough placement, corrected at full size round the row."""
    rough = stage.to_setup(after.placement)
    if after.placement.unmoved:
        return Placement(rough)
    around_row = stage.mask_of(box(-150, 45, 150, stage.row_end_mm + 150))
    mask = cv2.resize(around_row, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    exact = Anchor(stage.setup.scene.picture, mask).place(picture, rough)
    return exact or Placement(rough, after.placement.sigma_px * picture.shape[1] / around_row.shape[1])
