"""From a card's fall to the facts that the referee rules on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.plane import inverse
from referee.dexterity.facts import Doubt, Met, PointMm
from vision.detect.cards.card import Card, overlap
from vision.games.flip.arrival import Arrival
from vision.games.flip.contact import Contact, contact_between
from vision.games.flip.permanents import Permanents, permanents_round
from vision.games.flip.release import FOOT_MM, Release
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.lane import Lane
from vision.table.model import SAME_PLACE, TableCard
from vision.table.reading import LIKELY
from vision.throws.causes import Cause
from vision.throws.features import Features
from vision.throws.thrown import Thrown, Trace
from vision.video.frame import Frame

LEAST_GLIMPSES = 2  # one may be anything that passed


@dataclass(frozen=True, eq=False)
class MeasuredFlip(Thrown):
    """Its cards are in the pixels of the change's picture. None stands for "not seen"."""

    change: Change
    arrival: Arrival
    doubt: Doubt | None
    card: TableCard | None = None  # the thrown one, in the model
    orb: Card | None = None  # the same, in that picture
    permanents: Permanents = field(default_factory=lambda: Permanents({}, unclear=False))
    release: Release | None = None
    turned_over: bool | None = None
    face_up: bool | None = None
    came_from: Millimetres | None = None  # a unit vector on the plane
    met: Mapping[Card, Met] | None = None  # on the way

    @property
    def trace(self) -> Trace:
        return Trace.of(self.launch_s, self.change.time_s, self.card, self.arrival.rest_mm)

    @property
    def lane(self) -> Lane:
        return self.change.table_map.lane.seen_from(self.change.still.frame.to_reference)

    @property
    def launch_s(self) -> float:
        launch_s = self.release.launch_s if self.release else self.arrival.fall.launch_s
        return max(launch_s, self.arrival.before.time_s)

    @property
    def rest_s(self) -> float | None:
        return None if self.doubt is Doubt.REST_UNSEEN else self.arrival.landed.time_s

    @property
    def origin_px(self) -> tuple[int, int]:
        return self.change.still.frame.thumbnail.frame.origin_px or (0, 0)

    def contacts(self) -> list[Contact]:
        """With every permanent, since any may turn out to be the one that was aimed at."""
        cards = list(self.permanents.shifts_mm)
        return [contact_between(self.orb, card, self.lane, cards) for card in cards if self.orb]

    def corners_at_rest_px(self, card: Card) -> tuple[PointMm, ...]:
        """In the whole picture of `rest_s`."""
        to_landed = inverse(self.arrival.landed.to_reference) @ self.change.still.frame.to_reference
        return tuple(
            (x, y) for x, y in np.round(card.moved(to_landed).corners_px + self.origin_px, 1).tolist()
        )

    def frames_from(self, start_s: float) -> list[tuple[Frame, Lane]]:
        """Up to the resting one, each with the plane as it shows it."""
        footage, lane = self.change.footage, self.change.table_map.lane
        frames = footage.footage.between(start_s, self.change.still.frame.time_s)
        return [(frame, lane.seen_from(footage.roughly_to_reference(frame.time_s))) for frame in frames]


@dataclass(frozen=True, slots=True)
class ThrownCard:
    """How one kind of card comes, and what is measured of it besides its gaps."""

    arrives_by: Cause
    steps: tuple[Callable[[MeasuredFlip], MeasuredFlip], ...]

    def measure(
        self, change: Change, arrival: Arrival, arrived: TableCard | None, doubt: Doubt | None = None
    ) -> MeasuredFlip:
        if arrived is None:
            flip = MeasuredFlip(change, arrival, Doubt.REST_UNCLEAR)
        else:
            orb = arrived.outline.moved(inverse(change.still.frame.to_reference))
            flip = MeasuredFlip(change, arrival, doubt, arrived, orb)
        for step in self.steps:
            flip = step(flip)
        belief = replace(flip.arrival.belief, contested=_is_unproved(flip))
        return replace(flip, arrival=replace(flip.arrival, belief=belief)).believed(belief)


def may_be_proved(arrival: Arrival) -> bool:
    """Whether it is worth measuring, as a release from a foot up could yet speak for it."""
    has_course = len(arrival.fall.glimpses) > LEAST_GLIMPSES and not arrival.belief.features.is_in_hand
    is_dropped = arrival.belief.cause is Cause.DROPPED
    return arrival.belief.is_possible or (
        is_dropped and has_course and arrival.knowing(Features(held_mm=FOOT_MM)).belief.is_possible
    )


def _is_unproved(flip: MeasuredFlip) -> bool:
    """A call needs a fall that was seen, and no hand that may have brought the card all the way."""
    features = flip.arrival.belief.features
    if (features.is_escorted or features.is_at_border or _may_be_a_cover(flip)) and not flip.release:
        return True
    just_appeared = len(flip.arrival.fall.glimpses) < LEAST_GLIMPSES and not features.flat_s
    return not flip.turned_over and (just_appeared or features.may_be_lowered or not features.filmed_share)


def _may_be_a_cover(flip: MeasuredFlip) -> bool:
    """A card that fell lies on top. And a hand of the table's colour can borrow the outline of one below."""
    if flip.card is None:
        return False
    outline, earlier = flip.card.outline, flip.change.model.at(flip.arrival.before.time_s)
    is_in_a_place = any(overlap(outline.corners_px, each.outline.corners_px) > SAME_PLACE for each in earlier)
    return outline.is_covered or (outline.likelihood < LIKELY and is_in_a_place)


def with_permanents(flip: MeasuredFlip) -> MeasuredFlip:
    if flip.card is None:
        return flip
    return replace(flip, permanents=permanents_round(flip.change, flip.arrival, flip.card))
