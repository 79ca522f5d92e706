"""What a kind of throw must bring. All else, from the store to the routes, is the same for every kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from api.service.judging.considered import Considered
from api.service.judging.exhibit import Exhibit, Json
from api.service.judging.judged import Judged
from api.service.judging.said import Said
from referee.dexterity.calls import Measurement
from vision.detect.hands.hand import WindowSearch
from vision.table.change import Change
from vision.table.tracker import TableTracker
from vision.throws.watching import Spotter


@dataclass(frozen=True, slots=True)
class Table:
    """What a game is given to work with."""

    tracker: TableTracker
    hands: WindowSearch
    trusting: Callable[[], bool]
    is_live: bool = True  # or else it is a recording, in which any throw of the kind is looked for
    on_considered: Callable[[Considered], None] | None = None


class Game(Protocol):
    """Its throws and exhibits are of its own types."""

    def __init__(self, table: Table) -> None: ...

    @property
    def spotter(self) -> Spotter: ...

    def expect(self, said: Said | None, tapped_on: Change | None) -> None:
        """For a card that is judged only once it is announced (H9). None takes that back."""

    def judged(self, thrown: Any) -> Judged:
        """A throw that its spotter has found."""

    def call_now(self, said: Said, tapped_on: Change | None) -> tuple[Any, Judged]:
        """The players say that there has just been a throw. Raises Refusal, or TapNeeded."""

    def why_none(self, *, mostly_dark: bool) -> str: ...

    @staticmethod
    def exhibit_from(stored: Json) -> Exhibit: ...

    @staticmethod
    def build_on(
        judged: Judged, standing: Measurement, earlier: Sequence[Any], said: Said, *, trusting: bool
    ) -> Judged | None:
        """A later look at a throw, with all that the earlier exhibits saw of it. None if it adds nothing."""
