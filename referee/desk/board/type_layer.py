"""A permanent's types, after every effect that changes them (CR 613.1d)."""

from collections.abc import Callable
from dataclasses import replace

from referee.desk.battlefield import Permanent
from referee.desk.board.scene import Held, Scene
from referee.desk.board.typings import (
    Typing,
    aspect_of_subtype,
    aspect_of_type,
    aspects_changed,
)
from referee.desk.board.unknowns import UnreadError, UnstatedError
from referee.desk.cards.effects import Aspect, Retype
from referee.desk.cards.retyping import retyped, sets_land_type
from referee.desk.cards.terms import CHOSEN, ITSELF
from referee.desk.cards.types import BASIC_LAND_TYPES, CardType
from referee.refusal import Refusal

MOST_TYPE_CHANGES = 16
TYPE_ASPECTS = (Aspect.CARD_TYPES, Aspect.LAND_TYPES, Aspect.SUBTYPES)


class TypeLayer:
    """`reaches` says whether an effect speaks of a permanent, and may itself ask for types."""

    def __init__(self, scene: Scene, reaches: Callable[[Held, Permanent], bool]) -> None:
        self._scene, self._reaches = scene, reaches
        self._typings: dict[str, Typing] = {}
        self._of_holders: dict[str, Typing] = {}

    def has_type(self, permanent: Permanent, card_type: str) -> bool:
        typing = self.typing(permanent)
        if card_type != "token":
            typing.require(aspect_of_type(card_type))
            typing.require(card_type)
        return self._scene.by_version(permanent, [card_type in line.types for line in typing.lines])

    def has_subtype(self, permanent: Permanent, subtype: str) -> bool:
        typing = self.typing(permanent)
        typing.require(aspect_of_subtype(subtype))
        return self._scene.by_version(permanent, [line.has_subtype(subtype) for line in typing.lines])

    def subtypes(self, permanent: Permanent) -> frozenset[str]:
        typing = self.typing(permanent)
        typing.require(Aspect.SUBTYPES)
        return self._scene.by_version(permanent, [line.subtypes for line in typing.lines])

    def giver_of(self, permanent: Permanent, subtype: str) -> Permanent | None:
        """What gave it a subtype that is not printed on it."""
        if subtype in permanent.versions[0].line.subtypes:
            return None
        applied = self.typing(permanent).applied
        givers = (held for held in applied for each in self.changes_of(held) if subtype in each.subtypes)
        return next((held.holder for held in givers), None)

    def is_textless(self, permanent: Permanent) -> bool:
        typing = self.typing(permanent)
        typing.require(Aspect.LAND_TYPES)
        return typing.textless

    def typing(self, permanent: Permanent) -> Typing:
        if permanent.id not in self._typings:
            self._typings[permanent.id] = self._worked_out(permanent, roughly=False)
        return self._typings[permanent.id]

    @property
    def land_type_changes(self) -> list[Retype]:
        """Those that were applied to the permanents looked at so far."""
        applied = dict.fromkeys(held for typing in self._typings.values() for held in typing.applied)
        changes = (change for held in applied for change in self.changes_of(held))
        return [change for change in changes if BASIC_LAND_TYPES.keys() & change.subtypes]

    def changes_of(self, held: Held) -> list[Retype]:
        return [
            replace(change, subtypes=(self._scene.chosen_subtype(held.holder),))
            if change.subtypes == (CHOSEN,)
            else change
            for change in held.retypes
        ]

    def _worked_out(self, permanent: Permanent, *, roughly: bool) -> Typing:
        """`roughly` asks only whether it keeps its text, and ignores timestamps and others' texts."""
        typing = Typing(tuple(card.line for card in permanent.versions))
        for aspect in TYPE_ASPECTS:
            for held in self._scene.candidates(aspect, permanent):
                try:
                    reached = self._reaches_as(held, permanent, typing)
                except (UnreadError, UnstatedError):
                    reached = True
                if reached:
                    typing = replace(
                        typing, doubts={aspect: UnreadError(held.holder, aspect), **typing.doubts}
                    )
        pending = list(self._scene.candidates(Retype, permanent))
        if len(pending) > MOST_TYPE_CHANGES:
            raise Refusal(f"{len(pending)} effects change types, and the limit is {MOST_TYPE_CHANGES}")
        while pending:
            ready: dict[Held, Typing] = {}
            before = typing
            for held in tuple(pending):
                try:
                    if self._applies(held, permanent, typing, roughly=roughly):
                        ready[held] = self._after(held, typing)
                except (UnreadError, UnstatedError) as doubt:
                    pending.remove(held)
                    typing = self._doubting(held, typing, doubt)
            if typing is not before:
                continue  # a new doubt may be one about the others too
            if not ready:
                break
            held = self._next(ready, permanent, typing, roughly=roughly)
            pending.remove(held)
            typing = self._after(held, typing)
        return typing

    def _applies(self, held: Held, permanent: Permanent, typing: Typing, *, roughly: bool) -> bool:
        if not self._reaches_as(held, permanent, typing):
            return False
        if held.holder is permanent:
            return held.resolved or not typing.textless
        if roughly:
            return True
        if held.holder.id not in self._of_holders:
            self._of_holders[held.holder.id] = self._worked_out(held.holder, roughly=True)
        of_holder = self._of_holders[held.holder.id]
        of_holder.require(Aspect.LAND_TYPES)
        return not of_holder.textless or held in of_holder.applied

    def _reaches_as(self, held: Held, permanent: Permanent, typing: Typing) -> bool:
        """With the permanent's types as they stand at this point in the layer."""
        before = self._typings.get(permanent.id)
        self._typings[permanent.id] = typing
        try:
            return self._reaches(held, permanent)
        finally:
            del self._typings[permanent.id]
            if before:
                self._typings[permanent.id] = before

    def _next(
        self, ready: dict[Held, Typing], permanent: Permanent, typing: Typing, *, roughly: bool
    ) -> Held:
        """What defines the permanent itself, then by dependency (CR 613.8), then by timestamp."""
        if len(ready) == 1:
            return next(iter(ready))
        for held in ready:
            if held.effect.on == ITSELF and not held.effect.when and all(each.adds for each in held.retypes):
                return held
        free = [
            held
            for held in ready
            if all(
                self._applies(held, permanent, ready[other], roughly=True)
                for other in ready
                if other is not held
            )
        ] or list(ready)
        for held in free:
            if roughly or all(
                self._after(held, ready[other]) == self._after(other, ready[held]) for other in free
            ):
                return held
        earliest = free[0]
        for held in free[1:]:
            earliest = held if self._scene.is_newer(earliest, held) else earliest
        return earliest

    def _after(self, held: Held, typing: Typing) -> Typing:
        lines, textless = typing.lines, typing.textless
        for change in self.changes_of(held):
            lines = tuple(retyped(line, change) for line in lines)
            textless |= sets_land_type(change) and CardType.LAND in lines[0].types
        return Typing(lines, textless, (*typing.applied, held), typing.doubts)

    def _doubting(self, held: Held, typing: Typing, doubt: Exception) -> Typing:
        of_a_land = any(CardType.LAND in line.types for line in typing.lines)
        aspects = {each for change in held.retypes for each in aspects_changed(change, of_a_land=of_a_land)}
        if held.holder.versions[0].chooses == tuple(BASIC_LAND_TYPES):
            aspects.add(Aspect.LAND_TYPES)
        return replace(typing, doubts={**dict.fromkeys((*aspects, held), doubt), **typing.doubts})
