"""Judging a run of frames. The live table, a replayed file and an upload all feed a TableJudge."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from api.service.judging import coaching
from api.service.judging.considered import Considered
from api.service.judging.exhibit import pack_scene
from api.service.judging.games.game import Game, Table
from api.service.judging.games.jump import JumpGame, cards_as_they_lie
from api.service.judging.games.jump_marks import setup_marks
from api.service.judging.games.registry import game_of
from api.service.judging.judged import Judged
from api.service.judging.naming import WatchedNames
from api.service.judging.said import Identity, Said
from api.service.judging.token_judge import TokenJudge
from calibration.saved import Calibration
from referee.dexterity.calls import Kind, kind_of
from vision.detect.hands.hand import WindowSearch
from vision.drawing import pen
from vision.drawing.overlay import draw_marks, draw_outlines
from vision.games.jump.setup import Flaw, is_dark
from vision.games.jump.spotter import State
from vision.motion.registration import resizing
from vision.names.sighting import Sighting
from vision.pictures import Picture
from vision.privacy.watched import LiveMasks
from vision.table.change import Change
from vision.table.lane import Lane
from vision.throws.thrown import Thrown
from vision.throws.watching import Spotter, TableWatch
from vision.video.frame import Frame

VIEW_PX = 800
VIEW_QUALITY = 72
LIGHT_CHECK_EVERY_S, DARK_PX = 1.0, 160


@dataclass(frozen=True, eq=False)
class Moment:
    """The table as it was, so that taps on a picture of then can be read later."""

    table: Change | None  # None if no card was in view


class TableJudge:
    """One thread feeds it. Others may ask it for pictures, and for a call."""

    def __init__(
        self,
        hands: WindowSearch,
        *,
        trusting: Callable[[], bool],
        saved: Calibration | None = None,
        on_considered: Callable[[Considered], None] | None = None,
        only: Said | None = None,
        names: WatchedNames | None = None,
    ) -> None:
        """With `only`, it judges a recording, for that card's throws and no others."""
        self._watch = TableWatch(saved)
        self._tracker = self._watch.tracker
        self._table = Table(self._tracker, hands, trusting, only is None, on_considered)
        self._busy = threading.Lock()
        self._names = names
        self._masks = LiveMasks(self._tracker)
        self.tokens = TokenJudge(self._tracker, self._masks, self._busy)
        jump = JumpGame(self._table)
        self._jumps = jump.spotter
        self._games: dict[Kind, Game] = {Kind.JUMP: jump}
        self._sought = only or Said()
        self._watch.spotters = [] if self._sought.card else [jump.spotter]
        self._game(self._sought.kind).expect(only, None)
        self._latest_s = self._light_checked_s = -math.inf
        self._fed_at = datetime.now(UTC)
        self._is_dark = False
        self._darkness = 0  # dark checks, less the light ones

    @property
    def state(self) -> str:
        return self._jumps.state.value

    @property
    def hint(self) -> str:
        jumps, model = self._jumps, self._tracker.model
        return coaching.hint(jumps.state, jumps.setup, self.advice, len(model.cards) if model else 0)

    @property
    def advice(self) -> list[Flaw]:
        model = self._tracker.model
        flaws = self._jumps.flaws if model and model.cards and not self._tracker.lost else [Flaw.NO_CARDS]
        return [Flaw.TOO_DARK, *flaws] if self._is_dark else flaws

    @property
    def layout_changed(self) -> bool:
        """It watches a box, which no longer shows the table."""
        return self._tracker.layout.has_changed

    @property
    def why_none(self) -> str:
        return self._games[self._sought.kind].why_none(mostly_dark=self._darkness > 0)

    @property
    def calibration(self) -> Calibration | None:
        return self._tracker.calibration

    def feed(self, frame: Frame) -> list[Judged]:
        with self._busy:
            self._latest_s, self._fed_at = frame.time_s, datetime.now(UTC)
            found = self._watch.feed(frame)
            if not found and self._jumps.state is not State.IN_FLIGHT:  # a verdict does not wait for a fold
                self.tokens.look(frame.time_s)
                if self._names:
                    self._names.look(self._tracker.model)
            if abs(frame.time_s - self._light_checked_s) >= LIGHT_CHECK_EVERY_S:
                self._light_checked_s, self._is_dark = frame.time_s, is_dark(frame.colour(DARK_PX))
                self._darkness += 1 if self._is_dark else -1
            return self._judge_all(found)

    def finish(self) -> list[Judged]:
        """It can be fed again afterwards, and keeps its cards if the camera has not moved."""
        with self._busy:
            return self._judge_all(self._watch.finish())

    def moment(self) -> Moment:
        with self._busy:
            return Moment(self._as_tapped(None))

    def expect(self, said: Said, moment: Moment | None = None) -> None:
        """Look for that card's throws too, until told to stop. Taps are on that moment, or else on now."""
        with self._busy:
            self._game(said.kind).expect(said, self._as_tapped(moment))

    def stop_expecting(self) -> None:
        with self._busy:
            for game in self._games.values():
                game.expect(None, None)

    def call_now(self, said: Said, moment: Moment | None = None) -> Judged:
        """The players' word settles that there was a throw."""
        with self._busy:
            thrown, judged = self._game(said.kind).call_now(said, self._as_tapped(moment))
            return replace(self._named(thrown, judged), in_doubt=False)

    def scene(self) -> bytes | None:
        """The cards as they lie, so that a jump which the players enter can be measured afterwards."""
        with self._busy:
            now = self._as_tapped(None)
            exhibit = now and cards_as_they_lie(now)
        return pack_scene(exhibit) if exhibit else None

    def sightings(self, moment: Moment, masked: Picture) -> list[Sighting]:
        """The cards of that moment, with their names, as far as its masked picture shows them."""
        return self._names.sightings(moment.table, masked) if self._names and moment.table else []

    def screened(self, frame: Frame, long_side_px: int | None = None) -> Picture:
        with self._busy:
            mask = self._masks.now()
        return mask.applied(frame, long_side_px)

    def view_jpeg(self, frame: Frame) -> bytes:
        picture = self.screened(frame, VIEW_PX)
        lane, model, setup = self._plane_in(picture), self._tracker.model, self._jumps.setup
        if lane and model and not self._tracker.lost:
            if setup:
                seen = Lane(lane.plane, setup.lane.origin_mm, setup.lane.forward, 0.0)
                draw_marks(picture, seen, setup_marks(setup.row_mm, setup.devil_mm))
            else:
                outlines_mm = (model.plane.to_mm(card.outline.corners_px) for card in model.cards)
                picture = draw_outlines(picture, [lane.to_px(each) for each in outlines_mm])
            self.tokens.mark(picture, frame.size_px)
        return pen.jpeg(picture, VIEW_QUALITY)

    def _plane_in(self, picture: Picture) -> Lane | None:
        """In a recent frame at any size."""
        if (plane := self._tracker.plane_now) is None:
            return None
        return Lane.of(plane.seen_from(resizing(picture.shape[1::-1], plane.size_px)))

    def _game(self, kind: Kind) -> Game:
        """A game that is played on request has the first look, before the jump."""
        if kind not in self._games:
            self._games[kind] = game = game_of(kind)(self._table)
            self._watch.spotters.insert(0, game.spotter)
        return self._games[kind]

    def _as_tapped(self, moment: Moment | None) -> Change | None:
        if moment:
            return moment.table
        return None if self._tracker.lost else self._tracker.now()

    def _judge_all(self, found: list[tuple[Spotter, Thrown]]) -> list[Judged]:
        games = {game.spotter: game for game in self._games.values()}
        return [self._named(thrown, games[spotter].judged(thrown)) for spotter, thrown in found]

    def _named(self, thrown: Thrown, judged: Judged) -> Judged:
        judged = self._names.in_call(judged, self._tracker.model) if self._names else judged
        kind, ago_s = kind_of(judged.measurement), self._latest_s - thrown.trace.came_s
        resembles = f"{kind} {thrown.resembles}" if thrown.resembles else None
        came_at = self._fed_at - timedelta(seconds=ago_s) if 0 <= ago_s < math.inf else None
        identity = Identity(f"{kind} {thrown.number}", resembles, came_at)
        return replace(judged, identity=identity, in_doubt=thrown.in_doubt, features=thrown.features)
