"""Keeps the table model up to date, region by region: at a real table someone is always moving."""

import math
from dataclasses import dataclass, replace

import numpy as np

from calibration.plane import Plane, inverse, transform
from calibration.saved import Calibration
from vision.detect.cards.card import scaled
from vision.motion.difference import changed, differ
from vision.motion.reference import RegisteredFootage, RegisteredFrame
from vision.motion.settling import Settling
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Millimetres, Picture
from vision.table.change import Change
from vision.table.flat import flat_cards
from vision.table.lane import Lane, box
from vision.table.layout import Layout
from vision.table.model import FEW_CARDS, TableCard, TableModel
from vision.table.reading import MOSTLY, Reading, Renewed, read_patch, read_whole
from vision.table.scene import read_scene
from vision.table.still import Still
from vision.table.table_map import TableMap
from vision.video.footage import KEEP_S, Footage
from vision.video.frame import Frame

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.3, 1.6  # between searches of a whole picture, which are costly
LOST_FOR_S = 0.5  # an arm across the lens passes sooner
MARKS_REACH_MM = 220.0  # round the cards: what lies farther may be the floor, which moves otherwise
PANNED_SHARE = 0.06  # of the picture, that the reference frame does not show
REFRESH_S = 10.0  # the marks by which frames are registered go as the cards do
STILL_FRAMES = 3
DOZE_S = 0.29
MIN_PATCH_CARDS = 0.12  # a dark card on a dark mat changes little but its print
LANDING_CARDS = 0.3, 4.5  # with its shadow, its empty start and the creatures that it knocks
LASTING_S, REACHED_S = 0.7, 0.25
LATE_BY_S = np.array([1.2, 2.3])
FAINT_TONES = 7
LONGEST_STALL_S, FULL_SPEED_CARDS = 0.7, 0.6  # the second is what changes from one frame to the next


@dataclass(eq=False)
class _Tracked:
    """All that is tied to one reference frame."""

    footage: RegisteredFootage
    model: TableModel
    settling: Settling
    table_map: TableMap
    latest: RegisteredFrame

    def change(self, still: Still) -> Change:
        return Change(self.footage, self.model, self.table_map, still, still.frame.time_s)


class TableTracker:
    def __init__(self, saved: Calibration | None = None) -> None:
        self.calibration = saved
        self.footage = Footage()
        self.lost = False  # the latest frame no longer shows the table that the model is of
        self.layout = Layout()
        self._tracked: _Tracked | None = None
        self._stirred: Thumbnail | None = None  # the last that differed from the one before
        self._searched: Thumbnail | None = None
        self._next_search_s, self._pause_s = -math.inf, FIRST_PAUSE_S

    @property
    def model(self) -> TableModel | None:
        return self._tracked.model if self._tracked else None

    @property
    def plane_now(self) -> Plane | None:
        """In the pixels of the latest frame that showed the table."""
        tracked = self._tracked
        return tracked.model.plane.seen_from(tracked.latest.to_reference) if tracked else None

    def now(self) -> Change | None:
        """The table as it was last seen, if it has been."""
        tracked = self._tracked
        return tracked.change(self._still(tracked, tracked.latest)) if tracked else None

    def at(self, time_s: float) -> Change | None:
        """The table as it was at a moment of the last minute."""
        tracked = self._tracked
        frames = tracked.footage.nearest(time_s) if tracked else []
        return (
            replace(tracked.change(self._still(tracked, frames[0])), time_s=time_s)
            if tracked and frames
            else None
        )

    def last_moved_s(self, area_mm: Millimetres) -> float:
        """When anything last moved within a convex area of the plane."""
        assert self._tracked
        return self._tracked.settling.last_moved_s(self._tracked.table_map.mask_of(area_mm))

    def read_again(self, area_mm: Millimetres, since_s: float, known: TableModel) -> None:
        """A card that came to that convex area under an arm, or in a bad frame, may have been passed over.

        It may also have been added to the `known` cards as one that had lain there all along.
        """
        tracked, now = self._tracked, self.now()
        assert tracked and now
        for earlier in tracked.footage.nearest(since_s):
            tracked.settling.reopen(tracked.table_map.mask_of(area_mm), earlier)
            cards = (
                card
                for card in tracked.model.cards
                if card.id < known.next_id or card.since_s > -math.inf or now.shows(card, earlier)
            )
            tracked.model = replace(tracked.model, cards=tuple(cards))

    def restart(self) -> None:
        """The next frame does not follow on from the last. The model stays, in case the camera has."""
        self.footage, self._next_search_s = Footage(), -math.inf
        if tracked := self._tracked:
            tracked.footage.restart(self.footage)
            tracked.settling.restart()
            cards = tuple(replace(card, since_s=-math.inf) for card in tracked.model.cards)
            tracked.model = replace(tracked.model, cards=cards, gone=())

    def forget_lone_card(self) -> None:
        """If its only card ever has gone. That may have been held up, and so given a false plane."""
        if (model := self.model) and model.next_id <= 2 and not model.cards:
            self._tracked, self._searched, self.calibration = None, None, None

    def watch(
        self, frame: Frame, first_mm: Millimetres | None = None, *, last: bool = False
    ) -> Change | None:
        """`frame` is in the footage. If it is the `last`, whatever has changed is read, still or not.

        With `first_mm`, a convex area of the plane, changes elsewhere are left for later.
        """
        thumbnail, tracked = Thumbnail(frame), self._tracked
        if first_mm is None and not last and self._dozes_at(frame.time_s):
            return None
        if self._stirred is None or differ(thumbnail.tones, self._stirred.tones):
            self._stirred = thumbnail
            self.footage.note_stir(frame.time_s)
        elif tracked and not self.lost and not tracked.settling.is_waiting:
            tracked.latest = RegisteredFrame(thumbnail, tracked.latest.placement, tracked.latest.tones)
            return None
        registered = tracked.footage.register(thumbnail) if tracked else None
        if tracked and frame.origin_px:
            registered = self.layout.checked(thumbnail, registered, tracked.latest)
        self.lost = registered is None
        if tracked and registered:
            if not last and _has_stalled(tracked, registered):
                return None
            return self._follow(tracked, registered, first_mm, last=last)
        if tracked and 0 <= frame.time_s - tracked.latest.time_s < LOST_FOR_S:
            return None
        if tracked and frame.origin_px and not self.layout.allows_new_model(thumbnail, tracked.latest):
            return None
        return self._start_from(thumbnail, last=last)

    def _dozes_at(self, time_s: float) -> bool:
        """A still table is glanced at less often. The footage keeps what a glance comes late for."""
        tracked = self._tracked
        if tracked is None or self.lost or tracked.settling.is_waiting:
            return False
        return self.footage.is_still_at(time_s) and 0 <= time_s - tracked.latest.time_s < DOZE_S

    def _start_from(self, thumbnail: Thumbnail, *, last: bool) -> Change | None:
        if self._searched and not differ(thumbnail.tones, self._searched.tones):
            return None
        if not (last or self._may_search(thumbnail.time_s)):
            return None
        self._searched, picture, saved = thumbnail, thumbnail.frame.colour(), self.calibration
        scene = read_scene(
            picture, saved.plane if saved and saved.still_fits(picture) else None, quickly=True
        )
        if scene is None:
            return None
        cards = (
            TableCard.seen(id, card, scene.pyramid, np.eye(3), -math.inf)
            for id, card in enumerate(scene.cards, 1)
        )
        model = TableModel(scene.plane, tuple(cards), next_id=len(scene.cards) + 1)
        footage = RegisteredFootage(self.footage, thumbnail, _marks_mask(model, thumbnail))
        first = footage.register(thumbnail)
        assert first
        self._tracked = _Tracked(footage, model, Settling(first), _map_of(model, thumbnail), first)
        self.calibration, self.lost = Calibration.of(scene.plane, picture), False
        self._pause_s = FIRST_PAUSE_S
        return replace(self._tracked.change(Still([first])), is_first=True)

    def _may_search(self, time_s: float) -> bool:
        if time_s < self._next_search_s:
            return False
        self._next_search_s, self._pause_s = time_s + self._pause_s, min(2 * self._pause_s, LONGEST_PAUSE_S)
        return True

    def _follow(
        self, tracked: _Tracked, frame: RegisteredFrame, first_mm: Millimetres | None, *, last: bool
    ) -> Change | None:
        tracked.latest = frame
        tracked.settling.see(frame)
        if _has_panned(frame) and (tracked.settling.camera_rests or last):
            self._rebase(tracked)
        patches = tracked.settling.patches(tracked.table_map.near, even_if_moving=last)
        if first_mm is None:
            patches = [patch for patch in patches if self._is_due(tracked, patch, last=last)]
        else:
            urgent = tracked.table_map.mask_of(first_mm)
            patches = [patch for patch in patches if (patch & urgent).any()]
            tracked.settling.is_waiting = True
        patches += self._over_cards(tracked, patches)
        large = [patch for patch in patches if tracked.table_map.cards_in(patch) >= MIN_PATCH_CARDS]
        change = self._read(tracked, large, last=last) if large else None
        tracked.settling.accept(patches)
        if change and frame.placement.unmoved and frame.time_s > tracked.footage.reference.time_s + REFRESH_S:
            self._rebase(tracked)
        return change

    def _over_cards(self, tracked: _Tracked, patches: list[Picture]) -> list[Picture]:
        """The place of a card that has left need not wait for whoever is moving beside it."""
        table_map = tracked.table_map
        unread = tracked.settling.at_rest & ~np.bitwise_or.reduce([np.zeros_like(table_map.near), *patches])
        cards = (
            card
            for card in tracked.model.cards
            if table_map.share_under(card.outline.corners_px, unread) > MOSTLY
        )
        places = (
            [table_map.mask_of(scaled(card.corners_mm(table_map.lane), 1.2)) for card in cards]
            if table_map.cards_in(unread) > MOSTLY
            else []
        )
        return [np.bitwise_or.reduce(places) & unread] if places else []

    def _is_due(self, tracked: _Tracked, patch: Picture, *, last: bool) -> bool:
        """What cannot be one card's doing is mostly someone fidgeting, and is read only if it lasts."""
        if last or LANDING_CARDS[0] < tracked.table_map.cards_in(patch) < LANDING_CARDS[1]:
            return True
        if tracked.latest.time_s - tracked.settling.last_moved_s(patch) > LASTING_S:
            return True
        tracked.settling.is_waiting = True
        return False

    def _read(self, tracked: _Tracked, patches: list[Picture], *, last: bool) -> Change:
        still = self._still(tracked, tracked.latest, 0.03 if last else None)
        faint_change, before = changed(tracked.settling.unsettled, FAINT_TONES), tracked.model

        def renewed(corners_mm: Millimetres) -> float:
            inside = tracked.table_map.mask_of(scaled(corners_mm, 0.9))
            if not inside.any() or tracked.settling.only_shaded(inside):
                return 0.0
            return float((inside & faint_change).sum() / inside.sum())

        readings: list[Reading] = []
        for patch in patches:
            reading = read_patch(tracked.model, still, tracked.table_map, patch, renewed)
            if reading.card_like and not reading.arrived:
                reading = self._read_afresh(reading, still, renewed)
            reading = _with_latecomers(tracked, still, reading)
            moving = (_may_be_moving(tracked, still, reading.model.plane, card) for card in reading.arrived)
            if not last and any(moving) and tracked.settling.postpone(patch):
                continue
            readings.append(reading)
            tracked.model = reading.model
        recent = tuple(card for card in tracked.model.gone if card.until_s > still.frame.time_s - KEEP_S)
        tracked.model = replace(tracked.model, gone=recent)
        arrived = [card for reading in readings for card in reading.arrived if card in tracked.model.cards]
        if arrived or tracked.model.next_id > before.next_id:
            tracked.model = tracked.model.refitted()
            tracked.table_map = _map_of(tracked.model, tracked.footage.reference)
            if still.frame.placement.unmoved:
                self.calibration = Calibration.of(tracked.model.plane, still.pyramid.picture)
        left = [card for reading in readings for card in reading.left]
        unexplained_mm = [place_mm for reading in readings for place_mm in reading.unexplained_mm]
        noticed = tracked.model.cards != before.cards
        return replace(
            tracked.change(still), arrived=arrived, left=left, unexplained_mm=unexplained_mm, noticed=noticed
        )

    def _read_afresh(self, reading: Reading, still: Still, renewed: Renewed) -> Reading:
        """Far from the few cards that gave it, the plane may be too far out for a card to fit it.

        From a low camera, a lone card may even have been read with its long side for its short one.
        """
        model = reading.model
        lone = len(model.cards) == 1 and not model.gone
        in_doubt = lone or (reading.unexplained_mm and len(model.cards) <= FEW_CARDS)
        if not in_doubt or not self._may_search(still.frame.time_s):
            return reading
        if (scene := read_scene(still.pyramid.picture)) is None:
            return reading
        fitting = flat_cards(model.plane.seen_from(still.frame.to_reference), scene.cards)
        misread = lone and len(fitting) <= 1 < len(scene.cards)
        plane = scene.plane.seen_from(inverse(still.frame.to_reference))
        afresh = replace(model, plane=plane, cards=() if misread else model.cards)
        whole = read_whole(afresh, still, scene.cards, renewed)
        return whole if whole.arrived or (misread and whole.model.cards) else reading

    def _rebase(self, tracked: _Tracked) -> None:
        frame = tracked.latest
        tracked.model = tracked.model.rebased(frame.to_reference)
        tracked.footage = tracked.footage.rebased(frame, _marks_mask(tracked.model, frame.thumbnail))
        tracked.latest = tracked.footage.register(frame.thumbnail) or frame
        tracked.settling.rebase(frame, tracked.latest)
        tracked.table_map = _map_of(tracked.model, frame.thumbnail)

    def _still(self, tracked: _Tracked, latest: RegisteredFrame, span_s: float | None = None) -> Still:
        span_s = span_s or tracked.settling.settle_s
        earlier = self.footage.between(latest.time_s - KEEP_S, latest.time_s - span_s + 0.01)
        start_s = earlier[-1].time_s if earlier else -math.inf
        frames = tracked.footage.between(start_s, latest.time_s, STILL_FRAMES)
        return Still([*(frame for frame in frames if frame.time_s < latest.time_s), latest])


def _has_stalled(tracked: _Tracked, frame: RegisteredFrame) -> bool:
    """Nothing real stops dead from full speed, all over the picture. A card may hang in the air in it."""
    if not frame.repeats(tracked.latest):
        return False
    earlier = tracked.footage.backwards(frame.time_s, frame.time_s - LONGEST_STALL_S)
    moving = next((each for each in earlier if not each.repeats(frame)), None)
    return bool(moving and tracked.table_map.cards_in(changed(frame.minus(moving))) > FULL_SPEED_CARDS)


def _with_latecomers(tracked: _Tracked, still: Still, reading: Reading) -> Reading:
    """A card that came by stages, or under a hand, can pass for one that had only been overlooked."""
    cards, now = reading.model.cards, tracked.change(still)
    late = {
        card: replace(card, since_s=now.time_s)
        for card in cards
        if card.id >= tracked.model.next_id and card.since_s == -math.inf and not card.outline.is_covered
        if not any(now.shows(card, each) for each in tracked.footage.nearest(*now.time_s - LATE_BY_S))
    }
    model = replace(reading.model, cards=tuple(late.get(card, card) for card in cards))
    return replace(reading, model=model, arrived=[*reading.arrived, *late.values()])


def _may_be_moving(tracked: _Tracked, still: Still, plane: Plane, card: TableCard) -> bool:
    """A card that a hand has reached cannot be waited for, so it is enough that it lay there before."""
    earlier = tracked.footage.nearest(still.frame.time_s - REACHED_S) if card.outline.is_covered else []
    if any(tracked.change(still).shows(card, frame) for frame in earlier):
        return False
    return not still.holds_still(plane, card.corners_mm(Lane.of(plane)))


def _map_of(model: TableModel, reference: Thumbnail) -> TableMap:
    return TableMap(Lane.of(model.plane), reference)


def _marks_mask(model: TableModel, reference: Thumbnail) -> Picture:
    table_map = _map_of(model, reference)
    mask = np.zeros(reference.small.shape[:2], np.uint8)
    for card in (*model.cards, *model.gone):
        middle_mm = card.corners_mm(table_map.lane).mean(axis=0)
        mask |= table_map.mask_of(middle_mm + box(-1, -1, 1, 1) * MARKS_REACH_MM / np.sqrt(2))
    return mask if mask.any() else table_map.near


def _has_panned(frame: RegisteredFrame) -> bool:
    size_px = np.array(frame.thumbnail.frame.size_px)
    corners_px = transform(box(0, 0, *size_px), frame.to_reference)
    return bool(np.abs(corners_px - box(0, 0, *size_px)).max() > PANNED_SHARE * size_px.max())
