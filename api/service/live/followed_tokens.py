"""Joins the Contortionists' record to the camera that follows them. The camera only ever asks."""

from __future__ import annotations

import logging
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from api.service.errors import ConflictError, NotFoundError
from api.service.game.contortionists import Following
from api.store.errors import StoreError
from referee.refusal import Refusal
from referee.wording import counted

if TYPE_CHECKING:
    from api.service.game.contortionists import Contortionists, ContortionistView
    from api.service.judging.pipeline import Pipeline
    from api.service.judging.tap import Tap
    from api.service.judging.token_judge import TokenJudge
    from api.service.live.live_table import LiveTable

KEEP_UP_EVERY_S = 0.2
STOP_TIMEOUT_S = 3.0

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Followed:
    judge: TokenJudge
    folds: int  # the camera's count, as far as the record has heard


class FollowedTokens:
    """On its own thread, so that a slow history never holds the camera up. With no token it sleeps."""

    def __init__(self, live: LiveTable, contortionists: Contortionists, pipeline: Pipeline) -> None:
        self._live, self._contortionists, self._pipeline = live, contortionists, pipeline
        self._followed: dict[str, _Followed] = {}
        self._changed = threading.Condition()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="followed tokens", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(STOP_TIMEOUT_S)

    def follow(self, token_id: str, at: Tap, *, checking: bool = True) -> ContortionistView:
        """`checking` counts its folds first, in case the record is behind already."""
        token = self._contortionists.get(token_id)
        if not token.can_fold:
            raise Refusal("this Contortionist is neither the printed token nor a card, so it has no folds")
        still, watch = self._live.still(), self._live.watch
        if watch is None:
            raise ConflictError("the camera has just changed: point at the token again")
        # Any whole card counts as no folds, so that says more of the tap than of the record.
        seen_folds = checking and self._pipeline.read_folds(still.picture, at, still.calibration).folds
        folds = seen_folds or _believed_folds(token)
        with self._changed:
            if not watch.judge.tokens.follow(token_id, at, folds):
                what = f"token with {counted(folds, 'fold')}" if folds else "flat token"
                raise Refusal(f"no {what} lies there: take your hand away, and tap the middle of the token")
            self._followed[token_id] = _Followed(watch.judge.tokens, folds)
            self._changed.notify()
            if seen_folds:
                self._contortionists.compare(token_id, seen_folds)
            self._keep_up()
        return self._contortionists.get(token_id)

    def let_go(self, token_id: str) -> ContortionistView:
        with self._changed:
            self._drop(token_id)
            self._keep_up()
        return self._contortionists.get(token_id)

    def _run(self) -> None:
        with self._changed:
            while not self._stopping:
                try:
                    self._keep_up()
                except (StoreError, NotFoundError) as error:  # it is tried again
                    log.debug("A followed token's record was out of reach: %s.", error)
                self._changed.wait(KEEP_UP_EVERY_S if self._followed else None)

    def _keep_up(self) -> None:
        tokens = {each.id: each for each in self._contortionists.all().items if each.can_fold}
        for token_id in self._followed.keys() - tokens.keys():
            self._drop(token_id)
        states = {name: self._kept_up(tokens[name], followed) for name, followed in self._followed.items()}
        self._contortionists.set_following(states)

    def _kept_up(self, token: ContortionistView, followed: _Followed) -> Following:
        watch, sighting = self._live.watch, followed.judge.sighting(token.id)
        if sighting is None:
            return "lost"
        if sighting.folds > followed.folds:
            token = self._contortionists.notice_fold(token.id, sighting.folds)
        folds = _believed_folds(token)
        followed.judge.recount(token.id, sighting.folds, folds)
        followed.folds = folds
        if watch is None or watch.judge.tokens is not followed.judge:
            return "lost"
        return cast(Following, str(sighting.state)) if self._live.view().has_view else "out_of_sight"

    def _drop(self, token_id: str) -> None:
        if followed := self._followed.pop(token_id, None):
            followed.judge.let_go(token_id)


def _believed_folds(token: ContortionistView) -> int:
    """The camera's count stands until the players have answered."""
    return token.folds if token.camera_folds is None else token.camera_folds
