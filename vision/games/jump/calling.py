"""The players say that there was a jump: look at the last minute again, and then at the cards as they lie."""

from dataclasses import replace

from calibration.plane import inverse, transform
from vision.games.jump.look_back import LookBack
from vision.games.jump.measuring import MeasuredJump, measure
from vision.games.jump.pointing import UnclearError, corrected, read_as_lying
from vision.games.jump.spotter import JumpSpotter
from vision.pictures import Pixels
from vision.table.change import Change
from vision.table.model import TableCard
from vision.table.tapping import card_under
from vision.throws.causes import Prior
from vision.throws.thrown import SETTLED_S
from vision.video.footage import KEEP_S

MOST_ARRIVALS = 12


def call_jump(
    spotter: JumpSpotter, tapped_on: Change, devil_px: Pixels | None, last_px: Pixels | None
) -> MeasuredJump:
    """Taps are in the pixels of `tapped_on`, which may be a while ago. Raises UnclearError for one more."""
    scene = tapped_on.scene()
    known = dict(zip(scene.cards, tapped_on.model.cards, strict=True))
    tapped = None if devil_px is None else card_under(scene.cards, devil_px)
    devil = known[tapped] if tapped else None
    unknown_card_tapped = devil_px is not None and devil is None
    if not unknown_card_tapped and (jump := _seen_jump(spotter, devil)):
        if last_px is not None:
            there_px = transform(last_px, inverse(jump.resting.lane.plane.to_fitted) @ scene.plane.to_fitted)
            attempt, resting = corrected(jump.attempt, jump.resting, None, there_px)
            jump = replace(jump, attempt=attempt, resting=resting)
    elif devil_px is None:
        raise UnclearError("no jump was seen in the last minute: tap Devil where it came to rest", "devil")
    else:
        attempt, resting = read_as_lying(scene, devil_px, last_px)
        card = devil if resting.devil is tapped else None
        jump = MeasuredJump(attempt, resting, tapped_on.footage, tapped_on.still.frame, card)
    return spotter.remember(jump)


def _seen_jump(spotter: JumpSpotter, devil: TableCard | None) -> MeasuredJump | None:
    """The latest throw that could be a jump, of that card if one is given. It may be gone by now."""
    now, called = spotter.tracker.now(), spotter.ledger.traces.values()
    assert now
    cards = (
        card
        for card in (*now.model.cards, *now.model.gone)
        if devil is None or (card.id, card.since_s) == (devil.id, devil.since_s)
    )
    recent = sorted(
        (card for card in cards if card.since_s > now.time_s - KEEP_S), key=lambda card: -card.since_s
    )
    called_ids = {each.card for each in called}
    chosen = [
        card
        for index, card in enumerate(recent)
        if index < MOST_ARRIVALS or (card.id, card.since_s) in called_ids
    ]
    moments: list[tuple[float, TableCard | None]] = [(card.since_s, card) for card in chosen]
    if devil is None:  # Devil may have left and never arrived
        lost = [each.began_s + SETTLED_S / 2 for each in called if each.rest_mm is None]
        moments += [(min(time_s, now.time_s), None) for time_s in lost if time_s > now.time_s - KEEP_S]
    for time_s, card in sorted(moments, key=lambda moment: -moment[0]):
        if (change := spotter.tracker.at(time_s)) is None:
            continue
        flick = LookBack(change, card, spotter.hands, Prior.CALLED).flick
        if flick and (jump := measure(change, flick, card, spotter.hands)):
            return jump
    return None
