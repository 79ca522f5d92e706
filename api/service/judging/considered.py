"""A moment that was considered and was no jump, as `judge --explain` tells it."""

from dataclasses import dataclass

import numpy as np

from api.service.judging.coaching import NO_JUMP
from vision.drawing import pen
from vision.drawing.overlay import draw_outlines
from vision.games.jump.look_back import LookBack
from vision.throws.causes import Belief, Fork

LEAST_TERM = 0.05
OF_LANDING = {Fork.BY_ITSELF: "that it went by itself", Fork.FLICKED: "that it came from the start"}
OF_FLOWN = {Fork.ITS_OWN: "that it is the card which flew off"}
OF_DEPARTURE = {Fork.FLEW_OFF: "that it flew off"}


@dataclass(frozen=True, eq=False)
class Considered:
    look: LookBack

    @property
    def at_s(self) -> float:
        return round(self.look.at_s, 3)

    @property
    def reason(self) -> str:
        return self.look.cause.value

    @property
    def summary(self) -> str:
        """With what was weighed for the likeliest jump, if any start was in question."""
        sentence, flick = NO_JUMP[self.look.cause] + ".", self.look.likeliest
        return f"{sentence} {_weighed(flick.belief)}" if flick else sentence

    def picture_jpeg(self) -> bytes:
        """The cards that were known, the one in question, and the start that was tried."""
        change, flick = self.look.change, self.look.likeliest
        card = self.look.arrived or next(iter(change.left), None)
        scene = change.scene_in(change.still.frame, [*change.model.cards, *filter(None, [card])])
        picture = draw_outlines(scene.picture, [each.corners_px for each in scene.cards])
        if card:
            pen.stroke(picture, scene.cards[-1].corners_px, pen.THROWN, weight=1.5)
        if flick:
            pen.stroke(picture, scene.plane.to_px(flick.start.on_plane_mm), pen.LINE)
        pen.label(picture, f"{self.at_s:.1f} s: {self.reason.replace('_', ' ')}", np.zeros(2))
        return pen.jpeg(picture)


def _weighed(belief: Belief) -> str:
    """The chances, and each term of the model with the value that gave it, the weightiest first."""
    values = belief.features.to_json()

    def told(fork: Fork) -> str:
        ranked = sorted(belief.model.terms(fork, belief.features).items(), key=lambda term: -abs(term[1]))
        return ", ".join(
            f"{name} {'unseen' if values[name] is None else format(values[name], '.3g')} ({adds:+.1f})"
            for name, adds in ranked
            if abs(adds) >= LEAST_TERM
        )

    chances = ", ".join(f"{cause} {chance:.0%}" for cause, chance in belief.chances.items())
    forks = OF_LANDING if belief.features.has_landing else OF_DEPARTURE
    forks = forks | OF_FLOWN if belief.features.flew_off_chance else forks
    return " ".join(
        [f"Chances: {chances}.", *(f"Log-odds {words}: {told(fork)}." for fork, words in forks.items())]
    )
