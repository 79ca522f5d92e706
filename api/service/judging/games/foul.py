"""The moment that made a jump illegal, kept so that the players can see it (H7)."""

from dataclasses import dataclass

import numpy as np

from referee.dexterity.jump import Reason
from vision.drawing import pen
from vision.drawing.evidence import Inset
from vision.drawing.overlay import Mark, Stroke, draw_marks
from vision.drawing.replay import Film, Pause
from vision.drawing.screen import crop_to
from vision.games.jump.measuring import SeenThrow
from vision.pictures import Millimetres, Picture
from vision.table.lane import box

WORDS = {
    Reason.TOOL: "A tool, not a hand",
    Reason.NO_CONTACT: "No hand touches it",
    Reason.SLIDE: "Flat on the table",
}
RING_MM = 62.0  # round a whole card, or round the end of a tool
BEHIND_MM = 25.0  # from Devil's rear edge to the middle of the ring
SHOWN_MM = box(-115, -135, 115, 95)  # round the ring: the hand that holds the tool lies behind it
DOT_MM = 3.0
PICTURE_PX = 480


@dataclass(frozen=True, eq=False)
class Foul:
    reason: Reason
    time_s: float
    place_mm: Millimetres
    track_mm: Millimetres  # of a slide: Devil's middle at its start, and in each frame that shows it flat
    picture: Picture  # that place at that time, ringed

    @property
    def track(self) -> list[Mark]:
        if not len(self.track_mm):
            return []
        dots = (Stroke.ring(each, DOT_MM, pen.FOUL, weight=1.5) for each in self.track_mm)
        return [Stroke(self.track_mm, pen.FOUL, closed=False), *dots]

    @property
    def inset(self) -> Inset:
        return Inset(self.picture, WORDS[self.reason], pen.FOUL)

    @property
    def pause(self) -> Pause:
        marks = [*self.track, Stroke.ring(self.place_mm, RING_MM, pen.FOUL)]
        return Pause(self.time_s, marks, WORDS[self.reason], pen.FOUL, self.place_mm)


def foul_in(throw: SeenThrow, reason: Reason, film: Film) -> Foul | None:
    """None unless the call was made for one."""
    if reason is Reason.SLIDE:
        slide_mm = throw.flight.slide_mm
        time_s = sorted(slide_mm)[len(slide_mm) // 2]
        place_mm, track_mm = slide_mm[time_s], np.array([throw.start_mm.mean(axis=0), *slide_mm.values()])
    elif reason in WORDS and throw.contact.shown_s is not None:
        rear_mm = throw.start_mm[np.argsort(throw.start_mm[:, 1])[:2]].mean(axis=0)
        time_s, place_mm, track_mm = throw.contact.shown_s, rear_mm - (0, BEHIND_MM), np.empty((0, 2))
    else:
        return None
    frame, lane = min(film.frames, key=lambda pair: abs(pair[0].time_s - time_s))
    picture, to_frame = crop_to(frame.colour(), lane.to_px(place_mm + SHOWN_MM), PICTURE_PX)
    draw_marks(picture, lane.seen_from(to_frame), [Stroke.ring(place_mm, RING_MM, pen.FOUL, weight=3)])
    return Foul(reason, frame.time_s, place_mm, track_mm, picture)
