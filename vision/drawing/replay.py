"""The pictures of a throw's two videos: the slow replay, and the footage at its own speed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.plane import inverse, transform
from vision.drawing import pen
from vision.drawing.overlay import Mark, draw_marks
from vision.drawing.screen import crop_to, letterboxed
from vision.motion.registration import resizing
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane, box
from vision.video.frame import Frame

REPLAY_PX = 720
LEAD_IN_S, LEAD_OUT_S = 0.25, 0.15
SLOWEST, LONGEST_REPLAY_S = 5.0, 6.0  # footage that a phone has already slowed is slowed less
UNSEEN_FLIGHT_S = 1.5
PAUSE_S, HOLD_S = 1.2, 1.5
SPARSE_GAP_S = 0.09
HALVED_FROM_PX = 1300  # across the part that is shown: half of that still fills the replay, or nearly
SAME_FRAME_S = 0.002  # a frame's time, read back from a stored video

TimedPictures = Iterator[tuple[float, Picture]]


def sparse_until(until_s: float, frames: Iterable[tuple[Frame, Lane]]) -> Iterator[tuple[Frame, Lane]]:
    """Before that time, only ten frames a second."""
    last_s = -np.inf
    for frame, lane in frames:
        if frame.time_s >= min(until_s, last_s + SPARSE_GAP_S):
            last_s = frame.time_s
            yield frame, lane


@dataclass(frozen=True, eq=False)
class Film:
    """Masked frames, each with the lane as it shows it."""

    frames: Sequence[tuple[Frame, Lane]]

    def at_own_speed(self) -> TimedPictures:
        for frame, _ in self.frames:
            yield frame.time_s, frame.colour()


@dataclass(frozen=True, eq=False)
class Pause:
    """The replay stops for a moment on this frame, to show these marks."""

    time_s: float
    marks: Sequence[Mark]
    text: str
    colour: pen.Colour
    about_mm: Millimetres  # the text keeps away from this place

    def draw(self, picture: Picture, lane: Lane) -> None:
        draw_marks(picture, lane, self.marks)
        height, width = picture.shape[:2]
        top_px = height if lane.to_px(self.about_mm)[1] < height / 2 else 0
        pen.label(picture, self.text, np.array([width / 2, top_px]), self.colour, size=1.4)


@dataclass(frozen=True, eq=False)
class Replay:
    """What a slow replay shows. It is framed as its closing picture is, and ends on that."""

    launch_s: float
    rest_s: float | None
    closing: Picture
    closing_lane: Lane
    marks: Sequence[Mark] = ()
    pause: Pause | None = None

    def delayed(self, by_s: float) -> "Replay":
        """For the same frames on another clock."""
        return replace(
            self,
            launch_s=self.launch_s + by_s,
            rest_s=None if self.rest_s is None else self.rest_s + by_s,
            pause=self.pause and replace(self.pause, time_s=self.pause.time_s + by_s),
        )

    def pictures(self, frames: Iterable[tuple[Frame, Lane | None]]) -> TimedPictures:
        """The frames are masked already. One without a lane is shown whole, unmarked."""
        pause = self.pause
        start_s = min(self.launch_s - LEAD_IN_S, pause.time_s if pause else np.inf)
        end_s = (self.launch_s + UNSEEN_FLIGHT_S if self.rest_s is None else self.rest_s) + LEAD_OUT_S
        slowing = float(np.clip(LONGEST_REPLAY_S / (end_s - start_s), 1, SLOWEST))
        shown_px, picture, paused_s = None, self.closing, 0.0
        for frame, lane in frames:
            if frame.time_s < start_s - SAME_FRAME_S:
                continue
            if frame.time_s > end_s + SAME_FRAME_S:
                break
            if shown_px is None:
                shown_px = self._framing_px(lane) if lane else box(0, 0, *frame.size_px)
            picture, to_frame = _framed(frame, shown_px)
            here = pause if pause and not paused_s and frame.time_s > pause.time_s - SAME_FRAME_S else None
            if lane:
                cropped = lane.seen_from(to_frame)
                draw_marks(picture, cropped, self.marks)
                if here:
                    here.draw(picture, cropped)
            pen.label(picture, f"{frame.time_s - self.launch_s:+.2f} s", np.zeros(2))
            yield frame.time_s * slowing + paused_s, picture
            paused_s += PAUSE_S if here else 0
        closing, closing_s = letterboxed(self.closing, picture.shape[1::-1]), end_s * slowing + paused_s + 0.1
        yield closing_s, closing
        yield closing_s + HOLD_S, closing

    def _framing_px(self, lane: Lane) -> Pixels:
        to_frame = inverse(lane.plane.to_fitted) @ self.closing_lane.plane.to_fitted
        return transform(box(0, 0, *self.closing.shape[1::-1]), to_frame)


def _framed(frame: Frame, shown_px: Pixels) -> tuple[Picture, Pixels]:
    """As `crop_to`. A large frame is opened and masked at half its size."""
    is_large = np.ptp(shown_px.clip(0, frame.size_px), axis=0).max() >= HALVED_FROM_PX
    whole = frame.colour(max(frame.size_px) // 2 if is_large else None)
    to_frame = resizing(whole.shape[1::-1], frame.size_px)
    picture, to_whole = crop_to(whole, transform(shown_px, inverse(to_frame)), REPLAY_PX)
    return picture, to_frame @ to_whole
