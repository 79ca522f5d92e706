"""From a flick to the facts that the referee rules on."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.plane import inverse
from referee.dexterity.facts import Attempt, Doubt
from vision.detect.cards.card import HIDDEN_SIGMA_MM, Card, area, overlap, scaled, shared_area
from vision.detect.cards.finder import is_in_picture
from vision.detect.cards.fitting import ZONE_LIKELIHOOD, fit_edges, is_usable
from vision.detect.hands.hand import WindowSearch
from vision.games.jump.look_back import Flicked
from vision.games.jump.resting import Resting
from vision.games.jump.row import CROOKED_DEG, read_row, turn_deg
from vision.games.jump.setup import layout_doubt
from vision.motion.difference import changed
from vision.motion.reference import RegisteredFootage, RegisteredFrame
from vision.pictures import Millimetres
from vision.table.appearance import SAME_LOOK, appearance_in, is_same, likeness
from vision.table.change import Change
from vision.table.edge import found_again
from vision.table.flat import CARD_SIZE_MM, flat_cards
from vision.table.lane import Lane, box
from vision.table.model import SAME_PLACE, VOUCHED, TableCard
from vision.table.reading import KNOCK_REACH, refined
from vision.table.scene import Scene
from vision.table.search import Region
from vision.table.tracking import TableView, track
from vision.throws.contact import Contact, find_contact
from vision.throws.flight import Flight, read_flight
from vision.throws.movement import arms
from vision.throws.throw import Throw
from vision.throws.thrown import Thrown, Trace
from vision.video.frame import Frame

KNOCKED_MM = 0.4  # the tracking of a card that has not moved strays less
TRACKING_SIGMA_MM, BURIED_SIGMA_MM = 0.15, 4.0
BURIED_SHARE = 0.55
CLEAR_OF_DEVIL = 1.06  # an edge this near Devil's is not measured again, for fear of taking Devil's for it
LANDED_AFTER_S = 0.9
SHOWING_SHARE, GONE_SHARE = 0.12, 0.5


@dataclass(frozen=True, eq=False)
class SeenThrow:
    """When and where the throw showed what it did, so that a foul can be shown to the players."""

    start_mm: Millimetres  # Devil's corners
    contact: Contact
    flight: Flight


@dataclass(frozen=True, eq=False)
class MeasuredJump(Thrown):
    attempt: Attempt
    resting: Resting  # in the pixels of `frame`
    footage: RegisteredFootage
    frame: RegisteredFrame
    devil: TableCard | None
    throw: SeenThrow | None = None

    @property
    def trace(self) -> Trace:
        devil_mm = self.resting.devil_mm
        corners_mm = None if devil_mm is None else self.resting.lane.to_plane(devil_mm)
        return Trace.of(self.attempt.launch_s, self.frame.time_s, self.devil, corners_mm)

    def frames_from(self, start_s: float) -> list[tuple[Frame, Lane]]:
        """Up to the resting one, each with the lane as it shows it."""
        lane = self.resting.lane.seen_from(inverse(self.frame.to_reference))
        frames = self.footage.footage.between(start_s, self.frame.time_s)
        return [(frame, lane.seen_from(self.footage.roughly_to_reference(frame.time_s))) for frame in frames]


def measure(
    change: Change,
    flick: Flicked,
    arrived: TableCard | None,
    hands: WindowSearch,
    doubt: Doubt | None = None,
    contact: Contact | None = None,
) -> MeasuredJump | None:
    """None if no creature lay ahead. `doubt` and `contact` are what the caller knows already."""
    throw, lane, now = flick.throw, flick.start.lane, change.still.frame
    creatures, setup_doubt = _laid_row(change, flick, arrived)
    if not creatures:
        return None
    lying = {card.id: card for card in change.model.at(change.time_s)}
    creatures = [lying.get(card.id, card) for card in creatures]  # where they were knocked to (H1)
    skipped = {card.id for card in (*creatures, arrived, flick.at_start) if card}
    others = [card for card in lying.values() if card.id not in skipped]
    view = TableView(change.still.pyramid, lane.seen_from(now.to_reference))
    row, devil, flight, rest_s = change.scene_in(now, creatures).cards, None, Flight(None), None
    row_end_mm = creatures[-1].corners_mm(lane)[:, 1].max()
    if arrived and throw.landing:
        [devil] = change.scene_in(now, [arrived]).cards
        sleeved = flick.at_start.outline.sleeved if flick.at_start else 0.0
        devil = replace(devil, sleeved=max(devil.sleeved, (devil.sleeved + sleeved) / 2))
        if devil.is_covered:  # it should lie on top, so a side that seems hidden may be anywhere
            vaguest = devil.side_sigmas_mm == devil.side_sigmas_mm.max()
            devil = replace(devil, side_sigmas_mm=np.where(vaguest, HIDDEN_SIGMA_MM, devil.side_sigmas_mm))
        last = _last_creature(creatures[-1], lane, view, devil)
        row[-1] = last or row[-1]
        if not last or not is_in_picture(last, view.pyramid.picture) or _was_hidden(change, throw, devil):
            doubt = doubt or Doubt.REST_HIDDEN
        if devil.likelihood <= ZONE_LIKELIHOOD and _arm_is_over_lane(change, throw, row_end_mm):
            doubt = doubt or Doubt.REST_HIDDEN  # what has no card's looks may be that arm's shadow
        flight = read_flight(change.footage, throw, now, in_full_view=_lay_in_full_view(flick))
        rest_s = None if doubt else throw.landing.still_s
    else:
        doubt = doubt or _why_unseen(change, throw, row_end_mm)
    resting = Resting(view.pyramid.picture, view.lane, row, devil, change.scene_in(now, others).cards)
    if not (now.placement.unmoved and throw.launch.before.placement.unmoved):
        resting = replace(resting, lane=found_again(resting.scene, resting.lane))
    contact = contact or find_contact(change.footage, lane, throw.launch, now.time_s, hands)
    has_flown = flick.belief.features.flew_off_chance is not None
    if has_flown and not flick.belief.is_sure:  # there was a jump, but this may be another card
        doubt = doubt or Doubt.REST_UNCLEAR
    attempt = Attempt(
        resting.layout, contact.flick, flight.airborne, doubt or setup_doubt, throw.launch.time_s, rest_s
    )
    seen = SeenThrow(throw.launch.corners_mm, contact, flight)
    jump = MeasuredJump(attempt, resting, change.footage, now, arrived, seen).believed(flick.belief)
    return replace(jump, in_doubt=False) if has_flown else jump


def _laid_row(
    change: Change, flick: Flicked, arrived: TableCard | None
) -> tuple[list[TableCard], Doubt | None]:
    """The creatures as they lay just before the launch (H6)."""
    start, launch = flick.start, flick.throw.launch
    plane = Lane.of(change.model.plane)

    def shows(card: TableCard) -> bool:
        if arrived and overlap(card.outline.corners_px, arrived.outline.corners_px) > SAME_PLACE:
            return change.shows(card, launch.before)  # what shows there now is Devil
        looks = (
            appearance_in(frame, plane, card.corners_mm(plane))
            for frame in (launch.before, change.still.frame)
        )
        return any(likeness(card.appearance, look) > SAME_LOOK for look in looks)

    # The model notices a card a little after it is laid, and loses one for as long as a hand lies on it.
    model, landed_s = change.model, flick.throw.landing.seen.time_s if flick.throw.landing else change.time_s
    believed, devil_ids = model.at(launch.time_s), {card.id for card in (flick.at_start, arrived) if card}

    def lay_there(card: TableCard) -> bool:
        at_start_mm2 = shared_area(card.corners_mm(start.lane), start.devil_mm)
        if card.id in devil_ids or at_start_mm2 > 0.6 * area(start.devil_mm):
            return False
        return card in believed or (
            card.since_s < landed_s and card.until_s > launch.time_s - 5 and shows(card)
        )

    cards = model.each_once(launch.time_s, lay_there)
    scene, lane = change.scene_in(launch.before, cards), start.lane.seen_from(launch.before.to_reference)
    row = read_row(scene, lane, start.front_mm, start.devil_mm)
    if flick.at_start is None and row.creatures and _was_devil(change, flick, row.creatures[0], scene):
        row = replace(row, creatures=row.creatures[1:])
    by_outline = dict(zip(scene.cards, cards, strict=True))
    creatures = [
        by_outline.get(card)
        or TableCard.seen(0, card, scene.pyramid, launch.before.to_reference, launch.time_s)
        for card in row.creatures
    ]
    # In the very first frame it may as well be in the air, and hide a creature.
    barely_seen = launch.seen and launch.in_place.time_s == change.footage.footage.between()[0].time_s
    row = replace(row, unclear=row.unclear or barely_seen or not all(map(shows, creatures)))
    return creatures, layout_doubt(lane, start.devil_mm if _lay_in_full_view(flick) else None, row)


def _was_devil(change: Change, flick: Flicked, first: Card, scene: Scene) -> bool:
    """Where Devil was not found at its start, it can pass for the first creature. But a creature stays."""
    table_map, launch = flick.throw.table_map, flick.throw.launch
    corners_mm = table_map.lane.from_plane(scene.corners_mm(first))
    if turn_deg(corners_mm) < CROOKED_DEG and not first.is_covered:
        return False
    middle_mm = corners_mm.mean(axis=0)
    near_half_mm = middle_mm + box(-20, corners_mm[:, 1].min() - middle_mm[1] + 6, 20, 0)
    place = table_map.mask_of(near_half_mm)
    gone = (place & changed(change.still.frame.minus(launch.before))).sum() > GONE_SHARE * place.sum()
    now = change.scene_in(change.still.frame, [])
    region = Region.around(now.pyramid, now.plane, table_map.lane.to_plane(middle_mm), CARD_SIZE_MM[1])
    return bool(gone and region.cover_at(table_map.lane.to_plane(near_half_mm)).mean() < GONE_SHARE)


def _was_hidden(change: Change, throw: Throw, devil: Card) -> bool:
    """A hand that hid the whole of Devil as it came down may have moved it."""
    assert throw.landing
    landed_s, now = throw.launch.time_s + LANDED_AFTER_S, change.still.frame
    by_hand = throw.landing.is_uncovered() or throw.landing.is_touched()
    if by_hand and devil.is_covered and devil.likelihood < VOUCHED:
        return True  # it may be only the scraps of other cards that show round the arm
    if not by_hand or throw.landing.seen.time_s < landed_s:
        return False
    place = change.table_map.mask_of(throw.landing.corners_mm)
    [landed] = change.footage.nearest(landed_s) or [throw.launch.before]
    showing = place & changed(landed.minus(throw.launch.before)) & ~changed(landed.minus(now))
    return bool(showing.sum() < SHOWING_SHARE * place.sum())


def _lay_in_full_view(flick: Flicked) -> bool:
    card, table_map, launch = flick.at_start, flick.throw.table_map, flick.throw.launch
    if (
        card is None
        or card.outline.is_covered
        or not table_map.shows(table_map.to_px(launch.corners_mm)).all()
    ):
        return False
    return is_same(card.appearance, appearance_in(launch.before, table_map.lane, launch.corners_mm))


def _last_creature(card: TableCard, lane: Lane, now: TableView, devil: Card) -> Card | None:
    """Where it lies in the resting picture, exactly. None if it does not show at or near its place."""
    known_mm, devil_mm = card.corners_mm(lane), now.lane.to_mm(devil.corners_px)
    corners_mm = track(known_mm, card.as_last_seen(lane), now, KNOCK_REACH, devil_mm)
    sigma_mm = TRACKING_SIGMA_MM
    if corners_mm is None:
        if shared_area(known_mm, devil_mm) < BURIED_SHARE * area(known_mm):
            return None
        corners_mm, sigma_mm = known_mm, BURIED_SIGMA_MM
    elif (
        np.abs(corners_mm - known_mm).max() < KNOCKED_MM
        and (now.lane.plane.to_fitted == lane.plane.to_fitted).all()
    ):
        corners_mm, sigma_mm = known_mm, 0.0
    sigmas_mm = np.hypot(card.outline.side_sigmas_mm, sigma_mm)
    found = replace(card.outline, corners_px=now.lane.to_px(corners_mm), side_sigmas_mm=sigmas_mm)
    if shared_area(scaled(devil_mm, CLEAR_OF_DEVIL), corners_mm):
        return found
    again = fit_edges(now.pyramid, found.corners_px)  # an average of frames may show it better
    usable = is_usable(again.corners_px) and flat_cards(now.lane.plane, [again])
    return refined(found, again, now.lane.plane, moved=False) if usable else found


def _arm_is_over_lane(change: Change, throw: Throw, row_end_mm: float) -> bool:
    table_map, now = throw.table_map, change.still.frame
    new = changed(now.minus(throw.launch.before))
    in_lane = table_map.mask_of(box(-70, CARD_SIZE_MM[1] / 2, 70, row_end_mm + CARD_SIZE_MM[1]))
    return table_map.cards_in(arms(table_map, new) & in_lane) > 0.7


def _why_unseen(change: Change, throw: Throw, row_end_mm: float) -> Doubt:
    if _arm_is_over_lane(change, throw, row_end_mm):
        return Doubt.REST_HIDDEN
    return Doubt.REST_UNCLEAR if change.unexplained_mm else Doubt.OUT_OF_VIEW
