"""The demo's fold. Nobody is there to point at the token, so the demo does it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from api.service.errors import ConflictError, NotFoundError
from api.service.judging.pipeline import Pipeline
from api.store.errors import StoreError
from referee.dexterity.contortionist import Contortionist, Material
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.live.watch import Watch
    from api.service.services import Services

TOKEN_AT = (0.553, 0.39)  # where it lies in the clip
OWNER = "Red"


class DemoFold:
    """Each time that the clip comes round, a flat token takes the last one's place."""

    def __init__(self, clip: Path) -> None:
        self._spec = str(clip)
        self._token_id: str | None = None
        self._watch: Watch | None = None
        self._pointed = False

    def point(self, services: Services) -> None:
        """To be called a few times a second."""
        watch = services.live.watch
        if watch is None or watch.spec != self._spec:
            return
        with suppress(
            Refusal, ConflictError, NotFoundError, StoreError
        ):  # such as before the cards are found
            if watch is not self._watch:
                self._watch, self._pointed, last_id, self._token_id = watch, False, self._token_id, None
                self._token_id = services.contortionists.add(OWNER, Material.PRINTED).id
                if last_id:
                    services.contortionists.remove(last_id)
            if self._token_id and not self._pointed:
                services.followed.follow(self._token_id, TOKEN_AT, checking=False)
                self._pointed = True


def question_in(clip: Path, pipeline: Pipeline) -> str:
    """What the phones would be asked."""
    from vision.video.recording import Recording

    with pipeline.hand_finder() as hands, Recording(clip) as recording:
        judge = pipeline.table_judge(hands, lambda: False, None)
        for frame in recording:
            judge.feed(frame)
            if (sighting := judge.tokens.sighting(OWNER)) is None:
                with suppress(Refusal):
                    judge.tokens.follow(OWNER, TOKEN_AT, 0)
            elif sighting.folds:
                return f"Folded: now {Contortionist(sighting.folds).size_in_words}?"
    return "No fold was seen."
