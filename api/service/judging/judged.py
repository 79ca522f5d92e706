"""Where vision meets the referee: an observed attempt becomes a verdict with its evidence."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from api.service.judging.foul import Foul, foul_in
from api.service.judging.jump_marks import card_marks, line_in, margin_gap
from api.service.judging.stored_scene import pack_scene
from referee.dexterity.facts import Attempt
from referee.dexterity.verdict import Verdict, decide
from vision.detect.cards.card import scaled
from vision.drawing import pen
from vision.drawing.evidence import draw_evidence
from vision.drawing.replay import Film, Replay
from vision.drawing.screen import crop_to
from vision.games.jump.measuring import MeasuredJump
from vision.games.jump.privacy import hand_areas_mm, lane_areas_mm
from vision.games.jump.resting import Resting
from vision.games.jump.watcher import LEAD_IN_S
from vision.motion.registration import resizing
from vision.pictures import Picture
from vision.privacy.watched import filmed_mask
from vision.video.writer import TO_MEASURE, GiveWay, write_h264


@dataclass(frozen=True, eq=False)
class Judged:
    """Its pictures and videos are made only when they are asked for."""

    verdict: Verdict
    attempt: Attempt
    resting: Resting
    foul: Foul | None = None
    film: Film | None = None
    jump_key: str | None = None  # the same for every call on one jump at the live table

    @property
    def has_footage(self) -> bool:
        return self.film is not None

    @property
    def footage_start_s(self) -> float:
        return self.film.frames[0][0].time_s if self.film else 0.0

    def evidence(self, headline: str = "") -> Picture:
        resting, layout, foul = self.resting, self.attempt.layout, self._called_foul
        marks = [
            *card_marks(resting.row_mm, resting.devil_mm),
            line_in(layout),
            *(foul.track if foul else ()),
        ]
        gap, inset = margin_gap(layout, self.verdict), foul.inset if foul else None
        return draw_evidence(resting.picture, resting.lane, marks, headline=headline, gap=gap, inset=inset)

    def evidence_jpeg(self) -> bytes:
        return pen.jpeg(self.evidence(self.verdict.outcome.capitalize()))

    def scene(self) -> bytes:
        """What it takes to measure this attempt again, and to draw the result on its footage."""
        return pack_scene(self.attempt, self.resting, self.foul, self.film)

    def replay(self, launch_s: float, rest_s: float | None) -> Replay:
        closing, foul = self.evidence(), self._called_foul
        to_resting = resizing(closing.shape[1::-1], self.resting.picture.shape[1::-1])
        line = line_in(self.attempt.layout)
        return Replay(
            launch_s,
            rest_s,
            closing,
            self.resting.lane.seen_from(to_resting),
            [line],
            foul.pause if foul else None,
        )

    def write_replay(self, path: Path, give_way: GiveWay = None) -> None:
        assert self.film and self.attempt.launch_s is not None
        replay = self.replay(self.attempt.launch_s, self.attempt.rest_s)
        write_h264(path, replay.pictures(self.film.frames), give_way=give_way)

    def write_footage(self, path: Path, give_way: GiveWay = None) -> None:
        assert self.film
        write_h264(path, self.film.at_own_speed(), TO_MEASURE, give_way)

    @property
    def _called_foul(self) -> Foul | None:
        """A slide is no longer the call once another card has been named as Devil."""
        return self.foul if self.foul and self.foul.reason is self.verdict.reason else None


def judge(attempt: Attempt, resting: Resting, foul: Foul | None = None, *, trusting: bool) -> Judged:
    """Live play, replays, uploads and photos all come through here."""
    return Judged(decide(attempt, trusting=trusting), attempt, resting, foul)


def judge_filmed(jump: MeasuredJump, jump_key: str, *, trusting: bool) -> Judged:
    """Only a throw that was seen keeps more than the known table sharp: a tap may point at anything."""
    resting, launch_s = jump.resting, jump.attempt.launch_s
    lane_mm = lane_areas_mm(resting.row_mm, resting.devil_mm)
    kept_px, own_px = [], []
    if jump.throw:
        kept_px = [resting.lane.to_px(area) for area in lane_mm]
        own_px = [resting.lane.to_px(area) for area in hand_areas_mm(jump.throw.contact.hands_mm)]
        own_px += [card.corners_px for card in resting.own]
    mask = filmed_mask(resting.scene, jump.footage, jump.frame.time_s, kept_px, own_px)
    # A Devil that was not found may be beside any of the cards.
    others_px = [] if resting.devil else [scaled(card.corners_px, 2) for card in resting.others]
    shown_px = np.concatenate([*map(resting.lane.to_px, lane_mm), *others_px])
    judged = judge(jump.attempt, resting.reframed(*crop_to(mask.still(), shown_px)), trusting=trusting)
    film = None if launch_s is None else Film(mask.film(jump.frames_from(launch_s - LEAD_IN_S)))
    foul = foul_in(jump.throw, judged.verdict.reason, film) if jump.throw and film else None
    return replace(judged, foul=foul, film=film, jump_key=jump_key)
