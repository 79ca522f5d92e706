"""The pictures of an attempt's two videos: the slow replay, and the footage at its own speed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vision.drawing import pen
from vision.drawing.overlay import draw_line
from vision.drawing.screen import crop_to, screened
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane
from vision.video.frame import Frame

REPLAY_PX = 720
LEAD_IN_S, LEAD_OUT_S = 0.25, 0.15
SLOWEST, LONGEST_REPLAY_S = 5.0, 6.0  # footage that a phone has already slowed is slowed less
HOLD_S = 1.0


@dataclass(frozen=True, eq=False)
class Film:
    """Each frame comes with the lane as that frame shows it."""

    frames: Sequence[tuple[Frame, Lane]]
    sharp_mm: Sequence[Millimetres]
    shown_mm: Millimetres  # the points that the replay closes in on

    def at_own_speed(self) -> Iterator[tuple[float, Picture]]:
        for frame, lane in self.frames:
            yield frame.time_s, screened(frame.colour(), lane, self.sharp_mm)

    def slowed(
        self, launch_s: float, rest_s: float | None, line_mm: float
    ) -> Iterator[tuple[float, Picture]]:
        end_s = (launch_s + 1.5 if rest_s is None else rest_s) + LEAD_OUT_S
        chosen = [
            pair for pair in self.frames if launch_s - LEAD_IN_S <= pair[0].time_s <= end_s
        ] or self.frames
        slowing = np.clip(LONGEST_REPLAY_S / (end_s - launch_s + LEAD_IN_S), 1, SLOWEST)
        shown_px = chosen[0][1].to_px(self.shown_mm)
        for frame, lane in chosen:
            picture, to_frame = crop_to(frame.colour(), shown_px, REPLAY_PX)
            picture = screened(picture, lane.seen_from(to_frame), self.sharp_mm)
            draw_line(picture, lane.seen_from(to_frame), line_mm, weight=0.7)
            pen.label(picture, f"{frame.time_s - launch_s:+.2f} s", np.zeros(2))
            yield frame.time_s * slowing, picture
        yield frame.time_s * slowing + HOLD_S, picture
