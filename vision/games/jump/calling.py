"""The players say that there was a jump: look at the last minute again, and then at the cards as they lie."""

from dataclasses import replace

from calibration.plane import inverse, transform
from vision.games.jump.look_back import look_back
from vision.games.jump.measuring import MeasuredJump, measure
from vision.games.jump.pointing import UnclearError, corrected, read_as_lying
from vision.games.jump.watcher import Called, Watcher
from vision.pictures import Pixels
from vision.table.change import Change
from vision.table.model import TableCard
from vision.table.tapping import card_under
from vision.video.footage import KEEP_S

MOST_ARRIVALS = 12
SAME_JUMP_S = 3.0  # a card that came to rest no later than this after a launch may be that jump's Devil


def call_jump(watcher: Watcher, now: Change, devil_px: Pixels | None, last_px: Pixels | None) -> MeasuredJump:
    """Taps are in the pixels of `now`. Raises UnclearError where one is needed."""
    scene = now.scene()
    known = dict(zip(scene.cards, now.model.cards, strict=True))
    tapped = None if devil_px is None else card_under(scene.cards, devil_px)
    devil = known[tapped] if tapped else None
    unknown_card_tapped = devil_px is not None and devil is None
    if not unknown_card_tapped and (jump := _seen_jump(watcher, now, devil)):
        if last_px is not None:
            there_px = transform(last_px, inverse(jump.frame.to_reference) @ now.still.frame.to_reference)
            attempt, resting = corrected(jump.attempt, jump.resting, None, there_px)
            jump = replace(jump, attempt=attempt, resting=resting)
    elif devil_px is None:
        raise UnclearError("no jump was seen in the last minute: tap Devil where it came to rest", "devil")
    else:
        attempt, resting = read_as_lying(scene, devil_px, last_px)
        jump = MeasuredJump(
            attempt, resting, now.footage, now.still.frame, devil if resting.devil is tapped else None
        )
    earlier = _called_already(watcher, jump, now)
    return watcher.remember(jump, earlier.number if earlier else None)


def _seen_jump(watcher: Watcher, now: Change, devil: TableCard | None) -> MeasuredJump | None:
    """The latest throw that could be a jump, of that card if one is given."""
    cards = [devil] if devil else [*now.model.cards, *now.model.gone]
    recent = sorted(
        (card for card in cards if card.since_s > now.time_s - KEEP_S), key=lambda card: -card.since_s
    )
    called_ids = {each.devil for each in watcher.called}
    chosen = [
        card
        for index, card in enumerate(recent)
        if index < MOST_ARRIVALS or (card.id, card.since_s) in called_ids
    ]
    moments: list[tuple[float, TableCard | None]] = [(card.since_s, card) for card in chosen]
    if devil is None:  # Devil may have left and never arrived
        lost = [each.launch_s + SAME_JUMP_S / 2 for each in watcher.called if each.devil is None]
        moments += [(min(time_s, now.time_s), None) for time_s in lost if time_s > now.time_s - KEEP_S]
    for time_s, card in sorted(moments, key=lambda moment: -moment[0]):
        if (change := watcher.tracker.at(time_s)) is None:
            continue
        best = look_back(change, card, called=True)[0]
        if best.flick and (jump := measure(change, best.flick, card, watcher.hands)):
            return jump
    return None


def _called_already(watcher: Watcher, jump: MeasuredJump, now: Change) -> Called | None:
    devil, launch_s = jump.devil, jump.attempt.launch_s
    for each in reversed(watcher.called):
        if devil and each.devil == (devil.id, devil.since_s):
            return each
    if launch_s is not None:
        return watcher.called_at(launch_s)
    # Another card that lay there by the end of the last jump is another Devil for it, and no new jump.
    last = watcher.called[-1] if watcher.called else None
    if (
        last
        and last.launch_s > now.time_s - KEEP_S
        and (last.devil is None or not devil or devil.since_s < last.launch_s + SAME_JUMP_S)
    ):
        return last
    return None
