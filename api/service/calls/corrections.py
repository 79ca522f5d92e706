"""What each of the players' corrections, and its undo, does to a call's record."""

from dataclasses import replace

from api.service.errors import ConflictError
from api.store.records import CallRecord, Override
from referee.dexterity.calls import Measurement
from referee.dexterity.flip import Flip, Flipped
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal

UNDO_DEPTH = 20


def with_call(record: CallRecord, call: Override | None) -> CallRecord:
    """None gives the call back to the camera."""
    if call == record.override:
        return record
    earlier = (*record.earlier_overrides, record.override) if call and record.override else ()
    after = replace(record, override=call, earlier_overrides=earlier[-UNDO_DEPTH:])
    if after.outcome is Outcome.CLEARED and after.creatures == 0:
        raise Refusal("a jump over no creatures cannot be cleared: say how many there were")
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


def with_aim(flip: Measurement, card: Flipped, number: int | None, *, keep: bool) -> Flip:
    """An aim that is kept for the Star lies dormant until the card is the Orb again."""
    assert isinstance(flip, Flip)
    if number is not None:
        check_can_aim(card)
        if number not in (each.number for each in flip.permanents):
            raise Refusal(f"this flip has no card number {number}")
    stays = card is not Flipped.ORB or (keep and card is not flip.card)
    return replace(flip, card=card, aimed_at=flip.aimed_at if stays else number)


def check_can_aim(card: Flipped | None) -> None:
    if card is not Flipped.ORB:
        raise Refusal("only Chaos Orb is aimed at one card: Falling Star hits each creature that it lands on")
