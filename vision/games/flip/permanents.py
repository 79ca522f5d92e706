"""The cards round the Orb at rest. It hides their edges, so those are taken from before it fell."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from shapely import Geometry, Polygon, contains_xy, union_all

from vision.detect.cards.card import Card, apart, area, overlap, scaled, shared_area
from vision.detect.cards.fitting import EVEN_SIGMA_MM
from vision.detect.cards.patches import Pyramid
from vision.games.flip.arrival import Arrival
from vision.motion.difference import TONE_OF_LEVEL, substantial, tones
from vision.pictures import Millimetres, Picture, sampled
from vision.table.appearance import SAME_DETAIL, appearance_in, detail_likeness
from vision.table.change import Change
from vision.table.lane import Lane, grid
from vision.table.model import SAME_PLACE, VOUCHED, TableCard
from vision.table.reading import KNOCK_REACH, MOSTLY
from vision.table.search import Region, cards_at
from vision.table.tracking import SURE_LIKENESS, TableView, track
from vision.throws.landing import HAND_CARDS
from vision.throws.movement import arms

AROUND_MM = 95.0
NEAR = 1.7  # of the Orb: a card beyond that is clear of it, even if it has been nudged
HIDDEN_FOR_S = 5.0  # by the hand that takes aim
UNMOVED_MM, NUDGED_MM, TRACKING_SIGMA_MM, BURIED_SIGMA_MM = 0.4, 1.5, 0.2, 4.0
LOST_SIGMA_MM = 40.0  # so that no overlap is sure: it may have been the Orb itself, in the hand
UNCHANGED_SHARE, FANNED_SHARE = 0.15, 0.35
FOUND_LIKELIHOOD = 0.3
SURE_LIKELIHOOD, TABLE_TONES, BARE_SHARE, THROUGH_SHARE = 0.995, 18, 0.7, 0.4
STRAY_COVER, STRAY_MM2, COVER_STEP_MM = 0.5, 200.0, 3.0
RIM_MM, BESIDE_MM, PILE_MM = 3.0, 10.0, 20.0


@dataclass(frozen=True, eq=False)
class Permanents:
    shifts_mm: dict[
        Card, float
    ]  # how far each has moved since the launch; in the pixels of the picture at rest
    unclear: bool  # something else that looks like a card lay where the Orb lies


def permanents_round(
    change: Change, arrival: Arrival, orb: TableCard, way_mm: Millimetres | None = None
) -> Permanents:
    """`way_mm` is a convex area round all that it may have touched, if that is more than its rest."""
    area_mm = arrival.rest_mm if way_mm is None else way_mm
    (x_mm, y_mm), reach_mm = cv2.minEnclosingCircle(area_mm.astype(np.float32))
    lane, before = change.table_map.lane, arrival.clear_before
    pyramid, plane = Pyramid(before.colour()), change.model.plane.seen_from(before.to_reference)
    region = Region.around(pyramid, plane, np.array([x_mm, y_mm]), reach_mm + AROUND_MM)
    laid = _known_before(change, arrival, orb)

    def is_new(corners_mm: Millimetres) -> bool:
        return all(overlap(corners_mm, card.corners_mm(lane)) < MOSTLY for card in laid)

    def shows_stray_card() -> bool:
        return _shows_stray_card(region, area_mm, [card.corners_mm(lane) for card in laid])

    fresh_px = [guess_px for guess_px in region.guesses_px if is_new(plane.to_mm(guess_px))]
    for card in cards_at(pyramid, plane, fresh_px):
        if is_new(plane.to_mm(card.corners_px)) and (
            card.likelihood > FOUND_LIKELIHOOD or shows_stray_card()
        ):
            laid.append(TableCard.seen(0, card, pyramid, before.to_reference, before.time_s))
    real = [card for card in laid if not _is_bare_table(lane, card, laid)]
    vague = [
        card
        for card in real
        if _is_vague(card) or _art_runs_through(lane, card, real) or _is_deep_in_fan(lane, card, real)
    ]
    resting = {card: now for card in real if card not in vague and (now := _at_rest(change, arrival, card))}
    now_lane = lane.seen_from(change.still.frame.to_reference)
    shifts_mm = {
        now: apart(card.corners_mm(lane), now_lane.to_mm(now.corners_px)) for card, now in resting.items()
    }
    on_vague = any(shared_area(card.corners_mm(lane), area_mm) for card in vague)
    return Permanents(shifts_mm, on_vague or shows_stray_card())


def _is_vague(card: TableCard) -> bool:
    """It may be a zone or a deck box: it is plain and was never seen to be laid, or it has soft sides."""
    outline = card.outline
    if card.plain:
        return card.since_s == -math.inf or card.id == 0
    crisp_sides = int((outline.side_sigmas_mm < EVEN_SIGMA_MM).sum())
    is_sure = outline.likelihood >= SURE_LIKELIHOOD and not outline.is_covered
    return outline.likelihood < VOUCHED or (crisp_sides < 2 and not is_sure)


def _known_before(change: Change, arrival: Arrival, orb: TableCard) -> list[TableCard]:
    """The model notices a card a little after it is laid, and loses one for as long as a hand hides it."""
    model, before, launch_s = change.model, arrival.clear_before, arrival.fall.launch_s
    believed = model.at(launch_s)

    def lay_there(card: TableCard) -> bool:
        if card is orb or card.until_s < launch_s - HIDDEN_FOR_S:
            return False
        if overlap(card.corners_mm(change.table_map.lane), arrival.rest_mm) > SAME_PLACE:
            return change.shows(card, before)
        return card in believed or card.since_s < launch_s or change.shows(card, before)

    return model.each_once(launch_s, lay_there)


def _is_bare_table(lane: Lane, card: TableCard, laid: list[TableCard]) -> bool:
    """A zone on a mat, or a gap between cards, has a card's outline, but the table goes on inside it."""
    if card.outline.likelihood > SURE_LIKELIHOOD:
        return False
    corners_mm, view = card.corners_mm(lane), card.as_last_seen(lane)
    others = _likelier_than(lane, card, laid)
    inside, rim, beyond = (Polygon(scaled(corners_mm, by)) for by in (0.85, 1.1, 1.35))
    places_mm = _places_round(corners_mm, 70)
    seen = tones(sampled(view.pyramid.picture, view.lane.to_px(places_mm)))
    own, table = (seen[_within(part - others, places_mm)] for part in (inside, beyond - rim))
    if not (len(own) and len(table)):
        return False
    return bool((np.abs(own - np.median(table, axis=0)).max(axis=1) < TABLE_TONES).mean() > BARE_SHARE)


def _art_runs_through(lane: Lane, card: TableCard, laid: list[TableCard]) -> bool:
    """On a busy mat no one colour is the table's, but a zone has the same colours just inside and out."""
    if card.outline.likelihood > SURE_LIKELIHOOD:
        return False
    corners_mm, view = card.corners_mm(lane), card.as_last_seen(lane)
    outline_mm = np.linspace(corners_mm, np.roll(corners_mm, 1, 0), 12, endpoint=False).reshape(-1, 2)
    rings_mm = np.array([scaled(outline_mm, by) for by in (1.1, 0.87, 0.72)])
    clear = ~_within(_likelier_than(lane, card, laid), rings_mm).any(axis=0)
    seen = TONE_OF_LEVEL[sampled(view.pyramid.picture, view.lane.to_px(rings_mm))][:, clear].astype(int)
    alike = np.abs(seen[1:] - seen[0]).max(axis=-1) < TABLE_TONES
    return bool(alike.sum() > THROUGH_SHARE * alike.size)


def _is_deep_in_fan(lane: Lane, card: TableCard, laid: list[TableCard]) -> bool:
    """What shows of it may be the strips of two cards, which together pass for one."""
    if not card.outline.is_covered or card.outline.likelihood > SURE_LIKELIHOOD:
        return False
    outline = Polygon(card.corners_mm(lane))
    return bool(outline.intersection(_likelier_than(lane, card, laid)).area > FANNED_SHARE * outline.area)


def _likelier_than(lane: Lane, card: TableCard, laid: list[TableCard]) -> Geometry:
    likelier = (each for each in laid if each.outline.likelihood > card.outline.likelihood)
    return union_all([Polygon(each.corners_mm(lane)) for each in likelier]).buffer(2)


def _at_rest(change: Change, arrival: Arrival, card: TableCard) -> Card | None:
    """Followed by its print, in case the Orb has moved it. None if it was taken away before the flip."""
    lane, orb_mm = change.table_map.lane, arrival.rest_mm
    now = TableView(change.still.pyramid, lane.seen_from(change.still.frame.to_reference))
    lying = next((each for each in change.model.at(change.time_s) if each.id == card.id), None)
    laid_mm, believed_mm = card.corners_mm(lane), (lying or card).corners_mm(lane)
    if not any(shared_area(scaled(orb_mm, NEAR), corners_mm) for corners_mm in (laid_mm, believed_mm)):
        there = lying or change.shows(card) or change.shows(card, arrival.before)
        return replace((lying or card).outline, corners_px=now.lane.to_px(believed_mm)) if there else None
    then, was_in_place = card.as_last_seen(lane), change.shows(card, arrival.before)
    corners_mm, sigma_mm = track(laid_mm, then, now, KNOCK_REACH, orb_mm), TRACKING_SIGMA_MM
    moved_mm = math.inf if corners_mm is None else np.abs(corners_mm - laid_mm).max()
    if moved_mm > NUDGED_MM and not was_in_place:
        if _was_taken_away(change, arrival, card):
            return None
        # Any card's frame is much like another's, and this one may be in the player's hand.
        corners_mm = track(laid_mm, then, now, KNOCK_REACH, orb_mm, SURE_LIKENESS)
    if corners_mm is None:
        if not (lying or (card.since_s < arrival.before.time_s - 1 and was_in_place)):
            return None
        corners_mm = believed_mm
        sigma_mm = (
            _untracked_sigma_mm(change, arrival, card, lying or card) if was_in_place else LOST_SIGMA_MM
        )
    elif moved_mm < UNMOVED_MM and change.still.frame.placement.unmoved:
        corners_mm, sigma_mm = laid_mm, 0.0
    sigmas_mm = np.hypot(card.outline.side_sigmas_mm, sigma_mm)
    return replace(card.outline, corners_px=now.lane.to_px(corners_mm), side_sigmas_mm=sigmas_mm)


def _was_taken_away(change: Change, arrival: Arrival, card: TableCard) -> bool:
    """As the Orb itself often is: when its place was last clear of any arm, it did not show there."""
    table_map, launch_s = change.table_map, arrival.fall.launch_s
    if card.until_s > launch_s and not change.shows(card, arrival.clear_before):
        return False  # another card may have lain on it all along
    laid_mm = card.corners_mm(table_map.lane)
    place = table_map.mask_of(laid_mm)
    for frame in change.footage.glances(launch_s, min(card.until_s, arrival.clear_before.time_s)):
        arm = arms(table_map, substantial(frame.minus(change.still.frame)), HAND_CARDS)
        if (arm & place).sum() < UNCHANGED_SHARE * place.sum():
            return (
                detail_likeness(card.appearance, appearance_in(frame, table_map.lane, laid_mm)) < SAME_DETAIL
            )
    return False


def _untracked_sigma_mm(change: Change, arrival: Arrival, card: TableCard, lying: TableCard) -> float:
    """How far it may be from where the model has it, when too little of its print shows to tell."""
    table_map, laid_mm = change.table_map, card.corners_mm(change.table_map.lane)
    if lying.since_s > arrival.fall.launch_s:  # found afresh, where it was knocked to
        return float(lying.outline.side_sigmas_mm.max())
    if shared_area(laid_mm, arrival.rest_mm) > MOSTLY * area(laid_mm):
        return BURIED_SIGMA_MM
    showing = table_map.mask_of(scaled(laid_mm, 1.1)) & ~table_map.mask_of(scaled(arrival.rest_mm, 1.15))
    new = substantial(change.still.frame.minus(arrival.before))
    return 2 * UNMOVED_MM if (showing & new).sum() < UNCHANGED_SHARE * showing.sum() else LOST_SIGMA_MM


def _shows_stray_card(region: Region, orb_mm: Millimetres, known_mm: list[Millimetres]) -> bool:
    """Where the Orb lies, or sticking out from under a card that it lies on, as in a fan of lands."""
    orb, known = Polygon(orb_mm), [Polygon(corners_mm) for corners_mm in known_mm]
    piles = (card.buffer(PILE_MM) for card in known if card.intersects(orb))
    unknown = union_all([orb.buffer(BESIDE_MM), *piles]) - union_all(known).buffer(RIM_MM)
    places_mm = _places_round(orb_mm, np.ptp(orb_mm, axis=0).max() + AROUND_MM / 2)
    stray = _within(unknown, places_mm) & (region.cover_at(places_mm) > STRAY_COVER)
    return bool(stray.sum() * COVER_STEP_MM**2 > STRAY_MM2)


def _places_round(corners_mm: Millimetres, reach_mm: float) -> Millimetres:
    steps_mm = np.arange(-reach_mm, reach_mm, COVER_STEP_MM)
    return np.asarray(corners_mm.mean(axis=0) + grid(steps_mm, steps_mm))


def _within(shape: Geometry, places_mm: Millimetres) -> Picture:
    return np.asarray(contains_xy(shape, places_mm[..., 0], places_mm[..., 1]))
