"""What is shown for a flip, and kept so that it can be drawn again for another aim. All is on the plane."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from api.service.judging.exhibit import Exhibit, Json, Lying, lane_from, lane_json, picture_from, picture_json
from referee.dexterity.calls import Kind, Measurement
from referee.dexterity.flip import Flip, Permanent, ShownAt
from referee.dexterity.flip_verdict import gap_in_words
from vision.detect.cards.card import Card, clockwise, scaled
from vision.drawing import pen
from vision.drawing.evidence import Gap, Inset, draw_evidence
from vision.drawing.overlay import Label, Mark, Stroke
from vision.drawing.replay import Film, Pause, Replay
from vision.drawing.screen import crop_to
from vision.motion.registration import resizing
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane

NUMBERED_MM = 60.0  # a card that lies farther from the Orb is plainly safe


@dataclass(frozen=True, eq=False)
class ShownCard:
    corners_mm: Millimetres
    number_mm: Millimetres  # where its number goes
    gap_mm: Millimetres  # the gap's ends: at the Orb, and at the card


@dataclass(frozen=True, eq=False)
class Held:
    """The last moment for which the card was seen in the hand."""

    time_s: float
    behind_mm: Millimetres  # the part of the table that it hid
    picture: Picture  # outlined as for a foul

    @classmethod
    def in_film(cls, film: Film, time_s: float, behind_mm: Millimetres) -> "Held":
        frame, lane = min(film.frames, key=lambda pair: abs(pair[0].time_s - time_s))
        picture = frame.colour()
        pen.stroke(picture, lane.to_px(behind_mm), pen.FOUL)
        return cls(time_s, behind_mm, crop_to(picture, scaled(lane.to_px(behind_mm), 2.2))[0])


@dataclass(frozen=True, eq=False)
class FlipExhibit:
    kind: ClassVar[Kind] = Kind.FLIP

    picture: Picture  # with room for the fall
    lane: Lane
    framed_mm: Millimetres  # the evidence picture is cropped round these points
    orb_mm: Millimetres | None
    cards: Sequence[ShownCard]  # in the order of the flip's permanents
    held: Held | None

    @property
    def outlines(self) -> tuple[ShownAt, ...]:
        picture, lane = self._cropped()
        fractions = ((lane.to_px(card.corners_mm) + 0.5) / picture.shape[1::-1] for card in self.cards)
        return tuple(tuple(map(tuple, np.round(each, 4).tolist())) for each in fractions)

    def evidence(self, measurement: Measurement, headline: str = "") -> Picture:
        return self._drawn(measurement, *self._cropped(), headline)

    def replay(self, measurement: Measurement, launch_s: float, rest_s: float | None) -> Replay:
        closing = self._drawn(measurement, self.picture, self.lane)
        lane = self.lane.seen_from(resizing(closing.shape[1::-1], self.picture.shape[1::-1]))
        return Replay(launch_s, rest_s, closing, lane, pause=self._pause(measurement))

    def lying(self) -> Lying:
        picture, lane = self._cropped()

        def card_at(corners_mm: Millimetres) -> Card:
            return Card(clockwise(lane.to_px(corners_mm)), np.zeros(4), likelihood=1.0, sleeved=0.0)

        orb = None if self.orb_mm is None else card_at(self.orb_mm)
        return Lying(picture, lane.plane.to_fitted, [card_at(card.corners_mm) for card in self.cards], orb)

    def has_view_of(self, other: Exhibit) -> bool:
        return False  # a flip is measured only where its fall was filmed, so it has a track of its own

    def to_json(self) -> Json:
        held = self.held
        return {
            **lane_json(self.lane),
            "picture": picture_json(self.picture),
            "framed_mm": self.framed_mm.tolist(),
            "orb_mm": None if self.orb_mm is None else self.orb_mm.tolist(),
            "cards": [{name: mm.tolist() for name, mm in vars(card).items()} for card in self.cards],
            "held": held and [held.time_s, held.behind_mm.tolist(), picture_json(held.picture)],
        }

    @classmethod
    def from_json(cls, stored: Json) -> "FlipExhibit":
        held = stored["held"]
        return cls(
            picture_from(stored["picture"]),
            lane_from(stored),
            np.array(stored["framed_mm"]),
            stored["orb_mm"] and np.array(stored["orb_mm"]),
            [ShownCard(**{name: np.array(mm) for name, mm in card.items()}) for card in stored["cards"]],
            held and Held(held[0], np.array(held[1]), picture_from(held[2])),
        )

    def _cropped(self) -> tuple[Picture, Lane]:
        picture, to_whole = crop_to(self.picture, self.lane.to_px(self.framed_mm))
        return picture, self.lane.seen_from(to_whole)

    def _drawn(self, flip: Measurement, picture: Picture, lane: Lane, headline: str = "") -> Picture:
        """With an aim, the other cards are drawn as safe."""
        assert isinstance(flip, Flip)
        lane = replace(lane, forward=-lane.forward)  # up the picture, so that the close-up is the same way up
        strokes: list[Mark] = []
        labels: list[Mark] = []
        gap = None
        for permanent, card in zip(flip.permanents, self.cards, strict=True):
            if permanent == flip.closest:
                from_mm, to_mm = lane.from_plane(card.gap_mm)
                gap = Gap(from_mm, to_mm, f"Card {permanent.number}: {gap_in_words(permanent)}")
            colour = _colour_of(permanent, flip)
            marked = colour != pen.LYING or permanent.number in flip.aim
            strokes.append(Stroke(lane.from_plane(card.corners_mm), colour, weight=1.5 if marked else 0.6))
            if flip.counted and (marked or permanent.gap_mm < NUMBERED_MM or permanent == flip.closest):
                labels.append(Label(str(permanent.number), lane.from_plane(card.number_mm), colour))
        strokes += [] if self.orb_mm is None else [Stroke(lane.from_plane(self.orb_mm), pen.THROWN)]
        low = self.held if flip.is_low and flip.rules.must_turn else None
        inset = Inset(low.picture, f"{flip.height_mm:.0f} mm up", pen.FOUL) if low else None
        return draw_evidence(picture, lane, [*strokes, *labels], headline=headline, gap=gap, inset=inset)

    def _pause(self, flip: Measurement) -> Pause | None:
        assert isinstance(flip, Flip)
        if (held := self.held) is None or flip.is_low is None:
            return None
        colour, text = pen.FOUL if flip.is_low else pen.THROWN, f"Let go {flip.height_mm:.0f} mm up"
        return Pause(held.time_s, [Stroke(held.behind_mm, colour)], text, colour, held.behind_mm.mean(axis=0))


def _colour_of(permanent: Permanent, flip: Flip) -> pen.Colour:
    if permanent in flip.touched:
        return pen.FOUL
    return pen.LINE if permanent in flip.too_close else pen.LYING
