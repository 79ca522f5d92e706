"""What the referee sees or waits for, and why something was no jump, in plain words."""

from referee.wording import counted
from vision.games.jump.setup import Flaw, Setup
from vision.games.jump.spotter import State
from vision.throws.causes import Cause

ADVICE = {
    Flaw.TOO_DARK: "Too dark: turn on a light",
    Flaw.NO_CARDS: "Lay the cards where the camera can see them",
    Flaw.TOUCHING: "The first creature touches Devil",
    Flaw.ROW_UNCLEAR: "Lay the creatures side by side, with clear table after the last",
    Flaw.NO_ROOM: "Show more table beyond the row",
    Flaw.CAMERA_LOW: "Camera too low: put the laptop on a box",
    Flaw.CAMERA_FAR: "Camera too far: move it nearer to the cards",
}
NO_JUMP = {
    Cause.TOSSED: "A card came down by itself, but not from before a row at the table's edge",
    Cause.CARRIED: "A hand laid a card down",
    Cause.UNCOVERED: "A card came out from under a hand",
    Cause.NUDGED: "A card was moved a little, or knocked",
    Cause.PICKED_UP: "A card that lay before a row was picked up or covered, not flicked",
    Cause.FLICKED: "A card was flicked, but no creature lay ahead of it",
}


def hint(state: State, setup: Setup | None, flaws: list[Flaw], cards: int) -> str:
    if state is State.IN_FLIGHT:
        return "Devil is off"
    advice = [ADVICE[flaw] for flaw in flaws[:1]]
    if state is State.READY and setup:
        return ". ".join([f"Ready: {counted(len(setup.row.creatures), 'creature')}", *advice])
    if Flaw.NO_CARDS in flaws or Flaw.TOO_DARK in flaws:
        return advice[0]
    return ". ".join([f"Watching {counted(cards, 'card')}", *advice])


def why_no_attempt(*, saw_cards: bool, was_ready: bool, mostly_dark: bool) -> str:
    if was_ready:
        return "Devil lay ready, and was not flicked"
    missing = "no card was seen to be flicked over a row" if saw_cards else "no card in the picture"
    return missing + (", and the picture is very dark" if mostly_dark else "")
