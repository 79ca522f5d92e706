"""Blurs all of a frame but the table as it was surveyed, and the areas that a throw needs.

Every frame is checked against the surveyed one. Where it differs it is blurred, and if it does not show the
same table, all of it is. A mask never changes, so any thread may apply it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.plane import Plane, inverse, transform
from vision.motion.difference import changed, difference
from vision.motion.masks import closed, grown, opened
from vision.motion.registration import Anchor, resizing, warped
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Picture, Pixels
from vision.privacy.survey import Survey, survey
from vision.table.lane import Lane
from vision.table.scene import Scene
from vision.video.frame import Frame
from vision.video.scaling import fitted, shrunk

BLURRED_PX = 28  # across the whole picture: no print or face survives that
AROUND_CHANGE_PX = 11  # of a thumbnail's small pixels: parts of a face or a card have the table's own colour
OTHER_VIEW_SHARE = 0.5  # of the picture, changed: two arms and their shadows change less


@dataclass(frozen=True, eq=False)
class Mask:
    """What has moved since the `earlier` frames is not table. A photo has none; with None, all may have.

    A throw's path is `kept_px`, where held cards stay blurred, and its own cards and hand are `own_px`. All
    are convex. The table is surveyed when the first picture is asked for.
    """

    scene: Scene
    earlier: Sequence[tuple[Frame, Plane]] | None = ()
    kept_px: Sequence[Pixels] = ()
    own_px: Sequence[Pixels] = ()

    @property
    def table(self) -> Picture:
        """Sharp while it looks as it did. Masks are in the small pixels of the surveyed picture."""
        return self._survey.table if self.earlier is not None else np.zeros_like(self._survey.table)

    @cached_property
    def kept(self) -> Picture:
        """Sharp whatever moves there."""
        path, own = (_filled(self._surveyed, each) for each in (self.kept_px, self.own_px))
        return path & ~self._survey.held | grown(own, AROUND_CHANGE_PX)

    def still(self) -> Picture:
        """The surveyed picture itself."""
        return blurred(self._surveyed.frame.colour(), self.table | self.kept)

    def film(self, frames: Iterable[tuple[Frame, Lane]]) -> list[tuple[Frame, Lane]]:
        """The same frames, which give only masked pixels."""
        return [(_MaskedFrame(frame, lane.plane, self), lane) for frame, lane in frames]

    def sharp_in(self, frame: Frame, plane: Plane) -> Picture | None:
        """A small mask of the frame, or None if it is not known to show this table."""
        if (compared := self._compared(frame, plane)) is None:
            return None
        to_surveyed, change = compared
        sharp = self.table & ~change | self.kept
        return warped(sharp, inverse(to_surveyed), np.zeros_like(sharp))

    @cached_property
    def _surveyed(self) -> Thumbnail:
        return Thumbnail(Frame.from_picture(0, self.scene.picture))

    @cached_property
    def _anchor(self) -> Anchor:
        cards = _filled(self._surveyed, [card.corners_px for card in self.scene.cards])
        marked = grown(cards, 4 * AROUND_CHANGE_PX) | _filled(self._surveyed, self.kept_px)
        return Anchor(self._surveyed.small, marked)

    @cached_property
    def _survey(self) -> Survey:
        stirring = _filled(self._surveyed, ())
        for frame, plane in self.earlier or ():
            compared = self._compared(frame, plane)
            stirring = stirring | (compared[1] if compared else 1)
        return survey(self.scene, self._surveyed, stirring)

    def _compared(self, frame: Frame, plane: Plane) -> tuple[Pixels, Picture] | None:
        """The homography from its small pixels to the surveyed ones, and a mask of what differs."""
        surveyed, thumbnail = self._surveyed, Thumbnail(frame)
        if frame.size_px != surveyed.frame.size_px:
            return None
        from_small = resizing(thumbnail.small.shape[1::-1], frame.size_px)
        guess = inverse(self.scene.plane.to_fitted @ from_small) @ plane.to_fitted @ from_small
        guess = np.eye(3) if np.allclose(guess, np.eye(3)) else guess
        if (placement := self._anchor.place(thumbnail.small, guess)) is None:
            return None
        tones = warped(thumbnail.tones, placement.to_anchor, surveyed.tones)
        change = opened(changed(difference(tones, surveyed.tones, forgiving=not placement.unmoved)), 2)
        if change.mean() > OTHER_VIEW_SHARE:
            return None
        return placement.to_anchor, closed(grown(change, AROUND_CHANGE_PX), AROUND_CHANGE_PX)


class _MaskedFrame(Frame):
    """Both of a throw's videos read it, and it is compared with the table only once."""

    def __init__(self, frame: Frame, plane: Plane, mask: Mask) -> None:
        super().__init__(frame.time_s, frame.size_px)
        self._frame, self._plane, self._mask = frame, plane, mask

    @property
    def nbytes(self) -> int:
        return self._frame.nbytes

    def colour(self, long_side_px: int | None = None) -> Picture:
        return blurred(self._frame.colour(long_side_px), self._sharp)

    @cached_property
    def _sharp(self) -> Picture | None:
        return self._mask.sharp_in(self._frame, self._plane)

    def compact(self) -> Frame:
        return self

    def pack(self) -> None:
        self._frame.pack()


def blurred(picture: Picture, sharp: Picture | None = None) -> Picture:
    """All of it, but where `sharp` is set. That mask may be of any size."""
    size_px = picture.shape[1], picture.shape[0]
    coarse = cv2.GaussianBlur(shrunk(picture, fitted(size_px, BLURRED_PX)), (3, 3), 0)
    smooth = cv2.resize(coarse, fitted(size_px, 8 * BLURRED_PX), interpolation=cv2.INTER_CUBIC)
    haze = cv2.resize(smooth, size_px)
    if sharp is None:
        return haze
    return cv2.copyTo(
        picture, cv2.inRange(cv2.resize(cv2.blur(255 * sharp, (3, 3)), size_px), 128, 255), haze
    )


def blurred_outside(picture: Picture, kept_px: Sequence[Pixels]) -> Picture:
    """For a photo in which a player has pointed at what matters."""
    return blurred(picture, _filled(Thumbnail(Frame.from_picture(0, picture)), kept_px))


def _filled(thumbnail: Thumbnail, polygons_px: Sequence[Pixels]) -> Picture:
    mask = np.zeros(thumbnail.small.shape[:2], np.uint8)
    to_small = resizing(thumbnail.frame.size_px, mask.shape[::-1])
    for polygon_px in polygons_px:
        cv2.fillConvexPoly(mask, transform(polygon_px, to_small).clip(-1e4, 1e4).round().astype(np.int32), 1)
    return mask
