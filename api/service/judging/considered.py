"""A moment that was considered and was no jump, as `judge --explain` tells it."""

from dataclasses import dataclass

import numpy as np

from api.service.judging.coaching import NO_JUMP
from vision.drawing import pen
from vision.drawing.overlay import draw_outlines
from vision.games.jump.look_back import Explanation, Flicked
from vision.table.change import Change


@dataclass(frozen=True, eq=False)
class Considered:
    change: Change
    explanations: list[Explanation]  # likeliest first

    @property
    def at_s(self) -> float:
        return round(self.explanations[0].at_s, 3)

    @property
    def reason(self) -> str:
        return self.explanations[0].cause.value

    @property
    def summary(self) -> str:
        """With what was weighed for the likeliest jump, if any start was in question."""
        sentence = NO_JUMP[self.explanations[0].cause] + "."
        if flick := self._flick:
            weights = ", ".join(f"{name} {weight:+.1f}" for name, weight in flick.evidence.items())
            return f"{sentence} For and against a jump: {weights}."
        return sentence

    def picture_jpeg(self) -> bytes:
        """The cards that were known, the one in question, and the start that was tried."""
        change, card = self.change, self.explanations[0].card
        scene = change.scene_in(change.still.frame, [*change.model.cards, *filter(None, [card])])
        picture = draw_outlines(scene.picture, [each.corners_px for each in scene.cards])
        if card:
            pen.stroke(picture, scene.cards[-1].corners_px, pen.THROWN, weight=1.5)
        if self._flick:
            pen.stroke(picture, scene.plane.to_px(self._flick.start.on_plane_mm), pen.LINE)
        pen.label(picture, f"{self.at_s:.1f} s: {self.reason.replace('_', ' ')}", np.zeros(2))
        return pen.jpeg(picture)

    @property
    def _flick(self) -> Flicked | None:
        return next((each.flick for each in self.explanations if each.flick), None)
