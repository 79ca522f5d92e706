"""From a card's fall to the facts that the referee rules on."""

from dataclasses import dataclass

import numpy as np

from calibration.plane import inverse
from referee.dexterity.facts import Doubt, PointMm
from vision.detect.cards.card import Card
from vision.games.flip.arrival import Arrival
from vision.games.flip.contact import Contact, contact_between
from vision.games.flip.permanents import permanents_round
from vision.games.flip.release import Release, find_release
from vision.games.flip.turn import turned_over
from vision.table.change import Change
from vision.table.lane import Lane
from vision.table.model import TableCard
from vision.throws.thrown import Thrown, Trace
from vision.video.frame import Frame


@dataclass(frozen=True, eq=False)
class MeasuredFlip(Thrown):
    """Its cards are in the pixels of the change's picture. Without an Orb, it has no permanents."""

    change: Change
    arrival: Arrival
    orb: Card | None
    permanents: list[Card]
    cards_unclear: bool
    release: Release | None
    turned_over: bool | None
    doubt: Doubt | None
    card: TableCard | None = None  # the Orb, in the model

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

    def contacts(self) -> list[Contact]:
        """With every permanent, since any may turn out to be the one that was aimed at."""
        cards = self.permanents
        return [contact_between(self.orb, card, self.lane, cards) for card in cards if self.orb]

    def corners_at_rest_px(self, card: Card) -> tuple[PointMm, ...]:
        """In the frame of `rest_s`."""
        to_landed = inverse(self.arrival.landed.to_reference) @ self.change.still.frame.to_reference
        return tuple((x, y) for x, y in np.round(card.moved(to_landed).corners_px, 1).tolist())

    def frames_from(self, start_s: float) -> list[tuple[Frame, Lane]]:
        """Up to the resting one, each with the plane as it shows it."""
        footage, lane = self.change.footage, self.change.table_map.lane
        frames = footage.footage.between(start_s, self.change.still.frame.time_s)
        return [(frame, lane.seen_from(footage.roughly_to_reference(frame.time_s))) for frame in frames]


def measure_flip(
    change: Change, arrival: Arrival, arrived: TableCard | None, doubt: Doubt | None = None
) -> MeasuredFlip:
    release = find_release(change, arrival)
    if arrived is None:
        return MeasuredFlip(change, arrival, None, [], False, release, None, Doubt.REST_UNCLEAR).believed(
            arrival.belief
        )
    orb = arrived.outline.moved(inverse(change.still.frame.to_reference))
    permanents = permanents_round(change, arrival, arrived)
    turned = turned_over(change, arrival, release)
    return MeasuredFlip(
        change, arrival, orb, permanents.cards, permanents.unclear, release, turned, doubt, arrived
    ).believed(arrival.belief)
