"""Where vision meets the referee for a flip: what was measured becomes a verdict with its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from api.store.flips import Outline
from referee.dexterity.flip import Flip, Flipped, FlipReason, Permanent
from referee.dexterity.flip_verdict import FlipVerdict, decide_flip, gap_in_words
from referee.dexterity.margin import SIGMAS_IN_BOUND, line_to_beat, measure, nearest_point
from referee.dexterity.verdict import as_reported
from vision.detect.cards.card import scaled
from vision.drawing import pen
from vision.drawing.evidence import Gap, Inset, draw_evidence
from vision.drawing.overlay import Label, Mark, Stroke
from vision.drawing.replay import Film, Pause, Replay
from vision.drawing.screen import crop_to
from vision.games.flip.contact import Contact
from vision.games.flip.measuring import MeasuredFlip
from vision.motion.registration import resizing
from vision.pictures import Millimetres, Picture
from vision.privacy.watched import filmed_mask
from vision.table.lane import Lane, box
from vision.table.tapping import card_under
from vision.video.writer import GiveWay, write_h264

LEAD_IN_S = 0.6
ROUND_ORB_MM, ROUND_FALL_MM = 150.0, 75.0
NUMBER_AWAY_MM = 16.0  # from the middle of its card, and from the Orb
NUMBERED_MM = 60.0  # a card that lies farther from the Orb is plainly safe


@dataclass(frozen=True, eq=False)
class JudgedFlip:
    """Its pictures and its video are made only when they are asked for. Millimetres are the plane's."""

    flip: Flip
    contacts: Sequence[Contact]  # of its permanents, in their order
    orb_mm: Millimetres | None
    picture: Picture
    lane: Lane
    film: Film
    whole: tuple[Picture, Lane]  # as `picture` and `lane`, with room for the fall
    held: Pause | None

    @cached_property
    def verdict(self) -> FlipVerdict:
        return decide_flip(self.flip)

    @property
    def has_footage(self) -> bool:
        return bool(self.film.frames)

    @property
    def outlines(self) -> tuple[Outline, ...]:
        """Of its permanents, in fractions of the evidence picture."""
        outlines_px = (self.lane.to_px(_corners_mm(each)) + 0.5 for each in self.contacts)
        return tuple(
            tuple(map(tuple, np.round(px / self.picture.shape[1::-1], 4).tolist())) for px in outlines_px
        )

    def evidence_jpeg(self) -> bytes:
        return pen.jpeg(self._evidence(self.picture, self.lane))

    def write_replay(self, path: Path, give_way: GiveWay = None) -> None:
        picture, lane = self.whole
        closing = self._evidence(picture, lane)
        closing_lane = lane.seen_from(resizing(closing.shape[1::-1], picture.shape[1::-1]))
        assert self.flip.launch_s is not None
        replay = Replay(self.flip.launch_s, self.flip.rest_s, closing, closing_lane, pause=self.held)
        write_h264(path, replay.pictures(self.film.frames), give_way=give_way)

    def write_footage(self, path: Path, give_way: GiveWay = None) -> None:
        write_h264(path, self.film.at_own_speed(), give_way=give_way)

    def _evidence(self, picture: Picture, lane: Lane) -> Picture:
        """Without the outcome in words, as the players may yet aim at another card."""
        flip, closest = replace(self.flip, aimed_at=None), self.flip.closest
        lane = replace(lane, forward=-lane.forward)  # up the picture, so that the close-up is the same way up
        strokes: list[Mark] = []
        labels: list[Mark] = []
        for permanent, contact in zip(flip.permanents, self.contacts, strict=True):
            if permanent.gap_mm < NUMBERED_MM or permanent == closest:
                corners_mm, apart = _corners_mm(contact), permanent.gap.surely_past
                colour = pen.LYING if apart else pen.FOUL if permanent in flip.touched else pen.LINE
                strokes.append(Stroke(lane.from_plane(corners_mm), colour, weight=0.6 if apart else 1.5))
                clear_mm = corners_mm.mean(axis=0) - NUMBER_AWAY_MM * contact.lane.forward
                labels.append(Label(str(permanent.number), lane.from_plane(clear_mm), colour))
        strokes += [] if self.orb_mm is None else [Stroke(lane.from_plane(self.orb_mm), pen.THROWN)]
        gap = _gap(closest, self.contacts[closest.number - 1], lane) if closest else None
        return draw_evidence(picture, lane, [*strokes, *labels], gap=gap, inset=self._inset())

    def _inset(self) -> Inset | None:
        if self.verdict.reason is not FlipReason.LOW or (held := self.held) is None:
            return None
        frame, lane = min(self.film.frames, key=lambda pair: abs(pair[0].time_s - held.time_s))
        picture = frame.colour()
        outline = next(mark for mark in held.marks if isinstance(mark, Stroke))
        pen.stroke(picture, lane.to_px(outline.points_mm), pen.FOUL)
        picture, _ = crop_to(picture, scaled(lane.to_px(outline.points_mm), 2.2))
        return Inset(picture, f"{self.flip.height_mm:.0f} mm up", pen.FOUL)


def judge_flip(measured: MeasuredFlip, card: Flipped, aimed_mm: Millimetres | None = None) -> JudgedFlip:
    """The live table, `flip` and uploads all come through here. `aimed_mm` is a place on the plane."""
    change, lane, release = measured.change, measured.lane, measured.release
    aimed = None if aimed_mm is None else card_under(measured.permanents, lane.to_px(aimed_mm))
    gaps = {contact: as_reported(measure(contact.layout)) for contact in measured.contacts(aimed)}
    ranked = sorted(((gap, each) for each, gap in gaps.items() if gap), key=lambda pair: pair[0].mm)
    contacts = [contact for _, contact in ranked]
    permanents = tuple(
        Permanent(number, measured.corners_at_rest_px(contact.card), gap.mm, gap.uncertainty_mm)
        for number, (gap, contact) in enumerate(ranked, 1)
    )
    cards = [contact.card for contact in contacts]
    flip = Flip(
        permanents,
        card,
        cards.index(aimed) + 1 if aimed else None,
        round(release.middle_mm[2]) if release else None,
        round(SIGMAS_IN_BOUND * release.sigma_mm) if release else None,
        measured.turned_over,
        measured.doubt,
        measured.cards_unclear,
        round(measured.launch_s, 3),
        None if measured.rest_s is None else round(measured.rest_s, 3),
    )
    rest_mm = measured.arrival.rest_mm
    landing_mm = rest_mm.mean(axis=0) + box(-1, -1, 1, 1) * ROUND_ORB_MM
    shown_mm = np.concatenate([landing_mm, *([lane.to_mm(aimed.corners_px)] if aimed else [])])
    fall_mm = _fall_area_mm(measured)
    kept_px = [lane.to_px(landing_mm), lane.to_px(fall_mm)]
    own_px = [lane.to_px(rest_mm), *(card.corners_px for card in cards)]
    mask = filmed_mask(change.scene(), change.footage, change.still.frame.time_s, kept_px, own_px)
    picture = mask.still()
    near, whole = (crop_to(picture, lane.to_px(each)) for each in (shown_mm, np.r_[shown_mm, fall_mm]))
    return JudgedFlip(
        flip,
        contacts,
        lane.to_mm(measured.orb.corners_px) if measured.orb else None,
        near[0],
        lane.seen_from(near[1]),
        Film(mask.film(measured.frames_from(measured.launch_s - LEAD_IN_S))),
        (whole[0], lane.seen_from(whole[1])),
        _held(measured, flip),
    )


def _corners_mm(contact: Contact) -> Millimetres:
    return contact.lane.plane.to_mm(contact.card.corners_px)


def _gap(permanent: Permanent, contact: Contact, lane: Lane) -> Gap:
    layout = contact.layout
    assert layout.devil
    ends_mm = [
        (contact.at_mm[0], reach.point_mm[1])
        for reach in (nearest_point(layout.devil), line_to_beat(layout.row))
    ]
    from_mm, to_mm = lane.from_plane(contact.lane.to_plane(np.array(ends_mm)))
    return Gap(from_mm, to_mm, f"Card {permanent.number}: {gap_in_words(permanent)}")


def _fall_area_mm(measured: MeasuredFlip) -> Millimetres:
    """The part of the table in front of which it fell, and no more: a face may be behind the hand."""
    plane, release = measured.change.model.plane, measured.release
    x_mm, y_mm, height_mm = release.middle_mm if release else measured.arrival.fall.start_mm
    height_mm = min(height_mm if release else height_mm / 2, 0.7 * plane.camera_mm[2])
    top_px = plane.to_px(np.array([x_mm, y_mm]) + box(-1, -1, 1, 1) * ROUND_FALL_MM, height_mm)
    points_mm = np.r_[plane.to_mm(top_px), scaled(measured.arrival.rest_mm, 2)]
    return np.asarray(cv2.convexHull(points_mm.astype(np.float32)), float).reshape(-1, 2)


def _held(measured: MeasuredFlip, flip: Flip) -> Pause | None:
    if (release := measured.release) is None or flip.is_low is None:
        return None
    behind_mm = measured.change.model.plane.to_mm(release.corners_px)
    colour = pen.FOUL if flip.is_low else pen.THROWN
    text = f"Let go {flip.height_mm:.0f} mm up"
    return Pause(release.frame.time_s, [Stroke(behind_mm, colour)], text, colour, behind_mm.mean(axis=0))
