"""Answering a question for every value of what it leaves unstated, and keeping what they agree on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, Protocol, TypeVar

from referee.desk.battlefield import Battlefield, Permanent, Slot, Value
from referee.desk.board.unknowns import Unknown, UnreadError, UnstatedError
from referee.refusal import Refusal

MOST_TRIALS = 150
MOST_TRIALS_WITH_A_CLONE = 30
MOST_PERMANENTS_TRIED = 9000  # in all the trials together, so that a vast board gets fewer

Supposed = Mapping[Slot, Value]


class Explained(Protocol):
    """Equal results may differ in these, so they take no part in comparing."""

    @property
    def summary(self) -> str: ...
    @property
    def rulings(self) -> tuple[str, ...]: ...
    @property
    def steps(self) -> tuple[str, ...]: ...


Result = TypeVar("Result", bound=Explained)
Part = TypeVar("Part")


@dataclass(frozen=True, slots=True)
class Survey(Generic[Result]):
    """`cases` has each distinct result with what leads to it. `open` is what the results hang on."""

    cases: tuple[tuple[Supposed, Result], ...]
    open: tuple[Unknown, ...]
    complete: bool
    summary: str
    rulings: tuple[str, ...]
    steps: tuple[str, ...]

    @property
    def choices(self) -> tuple[tuple[Supposed, Result], ...]:
        return self.cases if self.open else ()

    @property
    def boundless(self) -> bool:
        """Whether it hangs on what a clone copies, which may be a card that no case has."""
        return any(each.any_card for each in self.open)

    def shared(self, part: Callable[[Result], Part]) -> Part | None:
        """The part, if it is the same in all the cases that were tried."""
        first, *others = (part(result) for _, result in self.cases)
        return first if all(other == first for other in others) else None

    def agreed(self, part: Callable[[Result], Part]) -> Part | None:
        return self.shared(part) if self.complete else None

    def outcome(self, part: Callable[[Result], Part]) -> Part | None:
        """As `agreed`, for the part that the question is really after, which any card could change."""
        return None if self.boundless else self.agreed(part)


def survey(
    decide: Callable[[Supposed], Result], battlefield: Battlefield, asked_about: Collection[str]
) -> Survey[Result]:
    """A supposition that makes the question senseless gives no case, but leaves the question open."""
    unknowns: dict[Slot, Unknown] = {}
    trials: list[tuple[Supposed, Result | Refusal]] = []
    pending: list[Supposed] = [{}]
    all_read = True
    most_trials = min(MOST_TRIALS, MOST_PERMANENTS_TRIED // max(1, len(battlefield)))
    while pending and len(trials) < most_trials:
        supposed = pending.pop()
        try:
            trials.append((supposed, decide(supposed)))
        except UnstatedError as error:
            unknown = unknowns.setdefault(error.unknown.slot, error.unknown)
            if unknown.any_card:  # it is asked for whatever the trials show
                most_trials = min(most_trials, MOST_TRIALS_WITH_A_CLONE)
            pending += [{**supposed, unknown.slot: each} for each in reversed(error.unknown.values_to_try)]
        except UnreadError as error:
            if not any(_may_bring(slot, error.holder) for slot in supposed):
                raise _refusal(error, asked_about) from error
            trials.append((supposed, _refusal(error, asked_about)))  # what else is supposed may avoid it
            all_read = False
        except Refusal as refusal:
            trials.append((supposed, refusal))
    answered = [(supposed, result) for supposed, result in trials if not isinstance(result, Refusal)]
    if not answered:
        raise next(result for _, result in trials if isinstance(result, Refusal))

    deciding = set(_deciding_slots(trials)) | {slot for supposed in pending[:1] for slot in supposed}
    clones = {slot for slot, unknown in unknowns.items() if unknown.any_card}
    deciding |= clones
    still_open = tuple(unknown for slot, unknown in unknowns.items() if slot in deciding)
    cases: list[tuple[Supposed, Result]] = []
    for supposed, result in answered:
        if all(result != known for _, known in cases):
            cases.append(({slot: value for slot, value in supposed.items() if slot in deciding}, result))
    results = [result for _, result in answered]
    return Survey(
        cases=tuple(cases),
        open=still_open,
        complete=all_read
        and not pending
        and all((slot.permanent or "") not in asked_about for slot in clones),
        summary=depends_on(still_open) if still_open else results[0].summary,
        rulings=tuple(dict.fromkeys(ruling for result in results for ruling in result.rulings)),
        steps=tuple(step for step in results[0].steps if all(step in result.steps for result in results)),
    )


def _may_bring(slot: Slot, holder: Permanent) -> bool:
    """Whether a supposition may be all that makes this holder's text matter."""
    return slot.permanent == holder.id or slot.field in ("copy_of", "attached_to", "animated")


def depends_on(unknowns: Iterable[Unknown]) -> str:
    return f"That depends. {' '.join(dict.fromkeys(unknown.prompt for unknown in unknowns))}"


def _deciding_slots(trials: Iterable[tuple[Supposed, object]]) -> Iterator[Slot]:
    """Those that alone tell apart two trials with different results."""
    results = [(supposed, None if isinstance(result, Refusal) else result) for supposed, result in trials]
    for (one, one_result), (other, other_result) in combinations(results, 2):
        differing = [slot for slot, value in one.items() if other.get(slot, value) != value]
        if len(differing) == 1 and one_result != other_result:
            yield differing[0]


def _refusal(error: UnreadError, asked_about: Collection[str]) -> Refusal:
    holder = error.holder
    cause = f"part of the text of {holder.name} is not understood, and may bear on {error.aspect}"
    if holder.id in asked_about:
        return Refusal(f"{cause}; rule on this one yourselves, or describe the card in a catalogue file")
    return Refusal(f"{cause}; leave out {holder.id!r} to ask without it", holder.id)
