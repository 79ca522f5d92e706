"""What is shown for a jump, and kept so that it can be measured again."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from api.service.judging.exhibit import Exhibit, Json, Lying, lane_from, lane_json, picture_from, picture_json
from api.service.judging.games.foul import Foul
from api.service.judging.games.jump_marks import card_marks, line_in, margin_gap
from calibration.plane import inverse, transform
from referee.dexterity.calls import Kind, Measurement
from referee.dexterity.facts import Attempt, Doubt, Flick
from referee.dexterity.jump import Reason
from referee.dexterity.verdict import Verdict
from vision.detect.cards.card import Card
from vision.drawing.evidence import draw_evidence
from vision.drawing.replay import Replay
from vision.games.jump.resting import Resting
from vision.motion.registration import resizing
from vision.pictures import Picture
from vision.table.lane import Lane

SAME_PLACE_MM = 3.0


@dataclass(frozen=True, eq=False)
class JumpExhibit:
    kind: ClassVar[Kind] = Kind.JUMP

    attempt: Attempt
    resting: Resting
    foul: Foul | None = None

    @property
    def lane(self) -> Lane:
        return self.resting.lane

    def evidence(self, measurement: Measurement, headline: str = "") -> Picture:
        assert isinstance(measurement, Verdict)
        resting, layout, foul = self.resting, self.attempt.layout, self._foul_called(measurement)
        if not resting.row:  # it was entered, and has not been measured
            return resting.picture
        marks = [
            *card_marks(resting.row_mm, resting.devil_mm),
            line_in(layout),
            *(foul.track if foul else ()),
        ]
        gap, inset = margin_gap(layout, measurement), foul.inset if foul else None
        return draw_evidence(resting.picture, resting.lane, marks, headline=headline, gap=gap, inset=inset)

    def replay(self, measurement: Measurement, launch_s: float, rest_s: float | None) -> Replay:
        closing, foul = self.evidence(measurement), self._foul_called(measurement)
        lane = self.lane.seen_from(resizing(closing.shape[1::-1], self.resting.picture.shape[1::-1]))
        return Replay(
            launch_s, rest_s, closing, lane, [line_in(self.attempt.layout)], foul.pause if foul else None
        )

    def lying(self) -> Lying:
        resting = self.resting
        return Lying(resting.picture, self.lane.plane.to_fitted, resting.row, resting.devil, resting.others)

    def has_view_of(self, other: Exhibit) -> bool:
        """A call that was made after the camera had moved was measured in other pixels."""
        assert isinstance(other, JumpExhibit)
        before, now = other.resting, self.resting
        to_now = inverse(now.lane.plane.to_fitted) @ before.lane.plane.to_fitted
        places_mm = [now.lane.to_mm(transform(card.corners_px, to_now)).mean(axis=0) for card in before.row]
        lying_mm = [now.lane.to_mm(card.corners_px).mean(axis=0) for card in (*now.row, *now.others)]
        return any(np.linalg.norm(place - each) < SAME_PLACE_MM for place in places_mm for each in lying_mm)

    def to_json(self) -> Json:
        attempt, resting = self.attempt, self.resting
        return {
            "flick": attempt.flick,
            "airborne": attempt.airborne,
            "doubt": attempt.doubt,
            "launch_s": attempt.launch_s,
            "rest_s": attempt.rest_s,
            **lane_json(resting.lane),
            "row": [_card_json(card) for card in resting.row],
            "devil": resting.devil and _card_json(resting.devil),
            "others": [_card_json(card) for card in resting.others],
            "picture": picture_json(resting.picture),
            "foul": self.foul and _foul_json(self.foul),
        }

    @classmethod
    def from_json(cls, stored: Json) -> "JumpExhibit":
        row, others = ([_card(card) for card in stored[kind]] for kind in ("row", "others"))
        devil = stored["devil"] and _card(stored["devil"])
        resting = Resting(picture_from(stored["picture"]), lane_from(stored), row, devil, others)
        attempt = Attempt(
            resting.layout,
            Flick(stored["flick"]),
            stored["airborne"],
            stored["doubt"] and Doubt(stored["doubt"]),
            stored["launch_s"],
            stored["rest_s"],
        )
        return cls(attempt, resting, _foul(stored["foul"]) if stored.get("foul") else None)

    def _foul_called(self, measurement: Measurement) -> Foul | None:
        assert isinstance(measurement, Verdict)
        return self.foul if self.foul and self.foul.reason is measurement.reason else None


def _foul_json(foul: Foul) -> Json:
    return {
        "reason": foul.reason,
        "time_s": foul.time_s,
        "place_mm": foul.place_mm.tolist(),
        "track_mm": foul.track_mm.tolist(),
        "picture": picture_json(foul.picture),
    }


def _foul(stored: Json) -> Foul:
    return Foul(
        Reason(stored["reason"]),
        stored["time_s"],
        np.array(stored["place_mm"]),
        np.array(stored["track_mm"]).reshape(-1, 2),
        picture_from(stored["picture"]),
    )


def _card_json(card: Card) -> Json:
    return {
        "corners_px": card.corners_px.tolist(),
        "side_sigmas_mm": card.side_sigmas_mm.tolist(),
        "likelihood": card.likelihood,
        "sleeved": card.sleeved,
    }


def _card(stored: Json) -> Card:
    return Card(
        np.array(stored["corners_px"]),
        np.array(stored["side_sigmas_mm"]),
        stored["likelihood"],
        stored["sleeved"],
    )
