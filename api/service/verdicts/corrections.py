"""What each of the players' corrections, and its undo, does to a verdict's record."""

from dataclasses import replace
from typing import Any, TypeVar

from api.service.errors import ConflictError
from api.store.flips import FlipRecord
from api.store.records import Override, VerdictRecord
from referee.dexterity.outcome import Outcome
from referee.dexterity.verdict import Verdict
from referee.refusal import Refusal

UNDO_DEPTH = 20

Record = TypeVar("Record", VerdictRecord, FlipRecord)


def overridden(record: Record, call: Any) -> Record:
    """`call` is of the record's own kind. None gives the call back to the camera."""
    if call == record.override:
        return record
    earlier = (*record.earlier_overrides, record.override) if call and record.override else ()
    return replace(record, override=call, earlier_overrides=earlier[-UNDO_DEPTH:])


def with_call(record: VerdictRecord, call: Override | None) -> VerdictRecord:
    after = overridden(record, call)
    if after != record and after.outcome is Outcome.CLEARED and after.creatures == 0:
        raise Refusal("a jump over no creatures cannot be cleared: say how many there were")
    return after


def with_call_undone(record: Record) -> Record:
    if record.override is None:
        raise ConflictError("the players have made no call on this, so there is none to undo")
    earlier = record.earlier_overrides
    return replace(record, override=earlier[-1] if earlier else None, earlier_overrides=earlier[:-1])


def with_measurement(record: VerdictRecord, measured: Verdict | None) -> VerdictRecord:
    """None lifts all but the first. A count that only repeated the camera's follows it to the new one."""

    def following(call: Override) -> Override:
        repeats = call.creatures == record.measured.creatures and not record.entered
        return replace(call, creatures=None) if repeats else call

    if measured == record.remeasured:
        return record
    return replace(
        record,
        remeasured=measured,
        override=record.override and following(record.override),
        earlier_overrides=tuple(map(following, record.earlier_overrides)),
    )
