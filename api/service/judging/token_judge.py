"""The followed tokens of one view, as the server may ask about them from any thread."""

import threading
from dataclasses import dataclass

from api.service.judging.fold_reading import LAY_IT_IN_VIEW
from api.service.judging.tap import Tap
from api.service.judging.tapping import tapped_px
from calibration.plane import transform
from referee.refusal import Refusal
from vision.detect.cards.card import scaled
from vision.drawing import pen
from vision.games.folds.follower import AlreadyFollowedError, Following, Tokens
from vision.motion.registration import resizing
from vision.pictures import Picture
from vision.privacy.watched import LiveMasks
from vision.table.tracker import TableTracker


@dataclass(frozen=True, slots=True)
class Sighting:
    state: Following
    folds: int


class TokenJudge:
    """`busy` is held by whoever feeds the tracker, and so by the caller of `look`."""

    def __init__(self, tracker: TableTracker, masks: LiveMasks, busy: threading.Lock) -> None:
        self._masks = masks
        self._tracker, self._busy, self._tokens = tracker, busy, Tokens(tracker)

    def look(self, time_s: float) -> None:
        self._tokens.look(time_s)

    def follow(self, name: str, at: Tap, folds: int) -> bool:
        """False if no token with about that many folds lies there."""
        with self._busy:
            if (now := self._tracker.now()) is None or self._tracker.lost:
                raise Refusal("the camera sees no whole card: lay one in view, to give the scale")
            if not self._masks.now().shows(now.still.frame.thumbnail.frame, at):
                raise Refusal(f"that place is blurred: {LAY_IT_IN_VIEW}")
            try:
                return self._tokens.follow(name, now, tapped_px(now.still.pyramid.picture, at), folds)
            except AlreadyFollowedError:
                raise Refusal("another Contortionist is watching that token: stop that first") from None

    def sighting(self, name: str) -> Sighting | None:
        with self._busy:
            if (follower := self._tokens.followed.get(name)) is None:
                return None
            return Sighting(Following.OUT_OF_SIGHT if self._tracker.lost else follower.state, follower.folds)

    def recount(self, name: str, seen_folds: int, folds: int) -> None:
        """Unless it has been folded since it was sighted with `seen_folds`."""
        with self._busy:
            if (follower := self._tokens.followed.get(name)) and follower.folds == seen_folds:
                follower.recount(folds)

    def let_go(self, name: str) -> None:
        with self._busy:
            self._tokens.followed.pop(name, None)

    def mark(self, picture: Picture, frame_size_px: tuple[int, int]) -> None:
        """Outline them in a recent frame at any size."""
        to_picture = resizing(frame_size_px, picture.shape[1::-1])
        for follower in list(self._tokens.followed.values()):
            if (outline_px := follower.lies_at_px) is not None:
                pen.stroke(picture, transform(scaled(outline_px, 1.2), to_picture), pen.LINE, weight=2)
