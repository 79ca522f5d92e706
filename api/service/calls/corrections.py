"""What each of the players' corrections, and its undo, does to a call's record."""

from dataclasses import replace

from api.service.errors import ConflictError
from api.store.records import CallRecord, Override
from referee.dexterity.calls import Measurement
from referee.dexterity.flip import Flip
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal
from referee.wording import listed

UNDO_DEPTH = 20


def with_call(record: CallRecord, call: Override | None) -> CallRecord:
    """None gives the call back to the camera."""
    if call == record.override:
        return record
    earlier = (*record.earlier_overrides, record.override) if call and record.override else ()
    after = replace(record, override=call, earlier_overrides=earlier[-UNDO_DEPTH:])
    if after.outcome is Outcome.CLEARED and after.creatures == 0:
        raise Refusal("a jump over no creatures cannot be cleared: say how many there were")
    check_outcome(after)
    return after


def with_call_undone(record: CallRecord) -> CallRecord:
    if record.override is None:
        raise ConflictError("the players have made no call on this, so there is none to undo")
    earlier = record.earlier_overrides
    return replace(record, override=earlier[-1] if earlier else None, earlier_overrides=earlier[:-1])


def with_measurement(record: CallRecord, measured: Measurement | None) -> CallRecord:
    """None lifts all but the first. A count that only repeated the camera's follows it to the new one."""

    def following(call: Override) -> Override:
        repeats = call.creatures == replace(record, override=None).creatures and not record.entered
        return replace(call, creatures=None) if repeats else call

    if measured == record.remeasured:
        return record
    return replace(
        record,
        remeasured=measured,
        override=record.override and following(record.override),
        earlier_overrides=tuple(map(following, record.earlier_overrides)),
    )


def check_outcome(record: CallRecord) -> None:
    flip, call = record.measurement, record.override
    if isinstance(flip, Flip) and call and call.outcome not in (*flip.rules.outcomes, Outcome.NO_ATTEMPT):
        allowed = listed(flip.rules.outcomes, "or")
        raise Refusal(f"the players' call on {flip.rules.title} is {allowed}, not {call.outcome}")
