"""Any card that is flipped or thrown: from what was measured to the facts, and what is shown of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from api.service.judging.exhibit import Json
from api.service.judging.games.flip_exhibit import FlipExhibit, Held, ShownCard
from api.service.judging.games.game import Table
from api.service.judging.games.thrown_cards import SEEN_AS
from api.service.judging.judged import Judged
from api.service.judging.said import Said
from api.service.judging.tapping import tapped_px
from referee.dexterity.aiming import check_apart
from referee.dexterity.calls import Measurement
from referee.dexterity.flip import Flip, Permanent
from referee.dexterity.margin import SIGMAS_IN_BOUND, line_to_beat, measure, nearest_point
from referee.dexterity.thrown_cards import CARDS, Aim, Flipped
from referee.dexterity.verdict import as_reported
from referee.refusal import Refusal
from vision.detect.cards.card import scaled
from vision.drawing.replay import Film
from vision.drawing.screen import crop_to
from vision.games.flip.contact import Contact
from vision.games.flip.measuring import MeasuredFlip
from vision.games.flip.spotter import FlipSpotter
from vision.pictures import Millimetres
from vision.privacy.watched import filmed_mask
from vision.table.change import Change
from vision.table.lane import box, rounded_hull
from vision.table.tapping import card_under

LEAD_IN_S = 0.6
ROUND_ORB_MM, ROUND_FALL_MM = 150.0, 75.0
SKID_SHOWN_MM = 200.0
NUMBER_AWAY_MM = 16.0  # from the middle of its card, and from the Orb

SEES_NO_CARD = "the camera sees no card: aim it at the cards, or enter the flip by hand"
NO_CARDS = "No card was found. Film from nearer or in more light, with the permanents wholly in the picture."
NO_FALL = (
    "No card was seen to fall and come to rest in the picture. Start filming before the flip, with room "
    "round the cards, and go on for a second after it."
)


class Target(NamedTuple):
    """A card that was tapped."""

    id: int  # in the table model
    middle_mm: Millimetres


class FlipGame:
    def __init__(self, table: Table) -> None:
        self.spotter = FlipSpotter(table.tracker, table.hands, is_live=table.is_live)
        self._card = Flipped.ORB
        self._aimed: list[Target] = []

    def expect(self, said: Said | None, tapped_on: Change | None) -> None:
        self._aimed = _targets(said, tapped_on) if said else []
        self._card = said.card if said and said.card else self._card
        self.spotter.set_awaited(SEEN_AS[self._card] if said else None)

    def judged(self, thrown: MeasuredFlip) -> Judged:
        return judge_flip(thrown, self._card, self._aimed)

    def call_now(self, said: Said, tapped_on: Change | None) -> tuple[MeasuredFlip, Judged]:
        """Without a tap, it keeps the aim of one that was expected."""
        assert said.card
        aimed = _targets(said, tapped_on) if said.has_taps else self._aimed if said.card is self._card else []
        if self.spotter.tracker.model is None:
            raise Refusal(SEES_NO_CARD)
        if (flip := self.spotter.latest(SEEN_AS[said.card])) is None:
            raise Refusal("no card was seen to fall in the last minute: enter the flip by hand")
        return flip, judge_flip(flip, said.card, aimed)

    def why_none(self, *, mostly_dark: bool) -> str:
        return NO_CARDS if self.spotter.tracker.model is None else NO_FALL

    @staticmethod
    def exhibit_from(stored: Json) -> FlipExhibit:
        return FlipExhibit.from_json(stored)

    @staticmethod
    def build_on(
        judged: Judged, standing: Measurement, earlier: Sequence[FlipExhibit], said: Said, *, trusting: bool
    ) -> Judged | None:
        """Older footage has been thinned out, so the first look saw the height and the turn best."""
        flip, exhibit = judged.measurement, judged.exhibit
        assert isinstance(flip, Flip) and isinstance(standing, Flip) and isinstance(exhibit, FlipExhibit)
        if standing.height_mm is not None:
            flip = replace(
                flip, height_mm=standing.height_mm, height_uncertainty_mm=standing.height_uncertainty_mm
            )
            exhibit = replace(exhibit, held=earlier[0].held if earlier else None)
        flip = replace(flip, needs_aim=flip.needs_aim or standing.needs_aim)
        if standing.turned_over is not None:
            flip = replace(flip, turned_over=standing.turned_over)
        return replace(judged, measurement=flip, make_exhibit=lambda: exhibit)


def judge_flip(measured: MeasuredFlip, card: Flipped, aimed: Sequence[Target] = ()) -> Judged:
    gaps = {contact: as_reported(measure(contact.layout)) for contact in measured.contacts()}
    ranked = sorted(((gap, each) for each, gap in gaps.items() if gap), key=lambda pair: pair[0].mm)
    contacts, release, met = [contact for _, contact in ranked], measured.release, measured.met or {}
    exhibit, film = _shown(measured, contacts)
    numbers = [_number_of(target, measured, contacts) for target in aimed]
    found = sorted(set(filter(None, numbers))) if all(numbers) else []  # or the players are asked again
    several = CARDS[card].aim is Aim.SEVERAL
    around_mm = (each.corners_mm - measured.arrival.falls.rest_mm for each in exhibit.cards)
    flip = Flip(
        tuple(
            Permanent(
                number, measured.corners_at_rest_px(it.card), gap.mm, gap.uncertainty_mm, met.get(it.card)
            )
            for number, (gap, it) in enumerate(ranked, 1)
        ),
        card,
        None if several else next(iter(found), None),
        round(release.middle_mm[2]) if release else None,
        round(SIGMAS_IN_BOUND * release.sigma_mm) if release else None,
        measured.turned_over,
        measured.doubt,
        measured.permanents.unclear,
        round(measured.launch_s, 3),
        None if measured.rest_s is None else round(measured.rest_s, 3),
        exhibit.outlines,
        chosen=tuple(found) if several else (),
        needs_aim=bool(aimed) and not found,
        face_up=measured.face_up,
        way_seen=measured.met is not None,
        cards_mm=tuple(tuple(map(tuple, each.round(1).tolist())) for each in around_mm),
        origin_px=measured.origin_px,
    )
    return Judged(flip, lambda: exhibit, film)


def _targets(said: Said, tapped_on: Change | None) -> list[Target]:
    if not said.aimed_at:
        return []
    if tapped_on is None:
        raise Refusal(SEES_NO_CARD)
    scene, known = tapped_on.scene(), {}
    for tap in said.aimed_at if isinstance(said.aimed_at, list) else [said.aimed_at]:
        if (aimed := card_under(scene.cards, tapped_px(scene.picture, tap))) is None:
            raise Refusal("the camera sees no card there: tap one that is outlined, or aim at none")
        known[tapped_on.model.cards[scene.cards.index(aimed)].id] = scene.corners_mm(aimed)
    check_apart([corners_mm.tolist() for corners_mm in known.values()])
    return [Target(id, corners_mm.mean(axis=0)) for id, corners_mm in known.items()]


def _number_of(target: Target, measured: MeasuredFlip, contacts: Sequence[Contact]) -> int | None:
    """A card that has been covered for long has a new id, and is known by its place."""
    change, cards = measured.change, [contact.card for contact in contacts]
    known = next((it for it in (*change.model.cards, *change.model.gone[::-1]) if it.id == target.id), None)
    middle_mm = known.corners_mm(change.table_map.lane).mean(axis=0) if known else target.middle_mm
    card = card_under(cards, measured.lane.to_px(middle_mm))
    return cards.index(card) + 1 if card else None


def _shown(measured: MeasuredFlip, contacts: Sequence[Contact]) -> tuple[FlipExhibit, Film]:
    change, lane, rest_mm = measured.change, measured.lane, measured.arrival.rest_mm
    cards, fall_mm = [_shown_card(contact) for contact in contacts], _fall_area_mm(measured)
    landing_mm = rest_mm.mean(axis=0) + box(-1, -1, 1, 1) * ROUND_ORB_MM
    near_mm = (
        card.corners_mm for card in cards if np.linalg.norm(np.ptp(card.gap_mm, axis=0)) < ROUND_FALL_MM
    )
    kept_px, own_px = (
        [lane.to_px(landing_mm), lane.to_px(fall_mm)],
        list(map(lane.to_px, (rest_mm, *near_mm))),
    )
    mask = filmed_mask(change.scene(), change.footage, change.still.frame.time_s, kept_px, own_px)
    film = Film(mask.film(measured.frames_from(measured.launch_s - LEAD_IN_S)))
    framed_mm = np.concatenate([landing_mm, *(scaled(card.corners_mm, 1.3) for card in cards)])
    picture, to_whole = crop_to(mask.still(), lane.to_px(np.r_[framed_mm, fall_mm]))
    held = None
    if (release := measured.release) and film.frames:
        held = Held.in_film(film, release.frame.time_s, change.model.plane.to_mm(release.corners_px))
    orb_mm = lane.to_mm(measured.orb.corners_px) if measured.orb else None
    return FlipExhibit(picture, lane.seen_from(to_whole), framed_mm, orb_mm, cards, held), film


def _shown_card(contact: Contact) -> ShownCard:
    lane, layout = contact.lane, contact.layout
    assert layout.devil
    corners_mm = lane.plane.to_mm(contact.card.corners_px)
    reaches = nearest_point(layout.devil), line_to_beat(layout.row)
    gap_mm = lane.to_plane(np.array([(contact.at_mm[0], reach.point_mm[1]) for reach in reaches]))
    return ShownCard(corners_mm, corners_mm.mean(axis=0) - NUMBER_AWAY_MM * lane.forward, gap_mm)


def _fall_area_mm(measured: MeasuredFlip) -> Millimetres:
    """The part of the table in front of which it fell, and no more: a face may be behind the hand."""
    if measured.came_from is not None:
        rest_mm = scaled(measured.arrival.rest_mm, 2)
        return rounded_hull(np.r_[rest_mm, rest_mm + SKID_SHOWN_MM * measured.came_from], 0)
    plane, release = measured.change.model.plane, measured.release
    x_mm, y_mm, height_mm = release.middle_mm if release else measured.arrival.falls.from_above.start_mm
    height_mm = min(height_mm if release else height_mm / 2, 0.7 * plane.camera_mm[2])
    top_px = plane.to_px(np.array([x_mm, y_mm]) + box(-1, -1, 1, 1) * ROUND_FALL_MM, height_mm)
    return rounded_hull(np.r_[plane.to_mm(top_px), scaled(measured.arrival.rest_mm, 2)], 0)
