"""What the referee sees or waits for, in plain words."""

from referee.wording import counted
from vision.games.jump.states import State
from vision.games.jump.survey import Flaw, Survey

ADVICE = {
    Flaw.TOO_DARK: "Too dark: turn on a light",
    Flaw.NO_CARDS: "Lay the cards where the camera can see them",
    Flaw.NO_DEVIL: "Slide Devil half over the edge",
    Flaw.NO_ROW: "Lay the creatures crosswise in a row ahead of Devil",
    Flaw.TOUCHING: "The first creature touches Devil",
    Flaw.ROW_UNCLEAR: "Lay the creatures side by side, with clear table after the last",
    Flaw.NO_ROOM: "Show more table beyond the row",
    Flaw.CAMERA_LOW: "Camera too low: put the laptop on a box",
    Flaw.CAMERA_FAR: "Camera too far: move it nearer to the cards",
}
WHAT_WAS_MISSING = {
    Flaw.NO_CARDS: "no card in the picture",
    Flaw.NO_DEVIL: "no card over the table's edge",
    Flaw.NO_ROW: "no row of creatures ahead of a card over the table's edge",
}
NOT_FLICKED = "Devil lay ready, and was not flicked"
DURING_ATTEMPT = {State.IN_FLIGHT: "Devil is off", State.SETTLING: "Measuring: hands off"}


def hint(state: State, survey: Survey | None) -> str:
    if state in DURING_ATTEMPT:
        return DURING_ATTEMPT[state]
    if survey is None:
        return "Looking for the cards"
    advice = [ADVICE[flaw] for flaw in survey.flaws]
    if state is State.READY and survey.setup:
        return ". ".join([f"Ready: {counted(len(survey.setup.row.creatures), 'creature')}", *advice[:1]])
    if Flaw.CAMERA_LOW in survey.flaws:  # it is likely to be why something was not found
        advice.insert(1, ADVICE[Flaw.CAMERA_LOW])
        return ". ".join(advice[:2])
    return ADVICE[Flaw.NO_DEVIL] if survey.setup else advice[0]


def why_no_attempt(flaws_seen: set[Flaw], *, was_ready: bool) -> str:
    """The last thing that was missing from the fullest set-up seen."""
    if was_ready:
        return NOT_FLICKED
    missing = next((text for flaw, text in reversed(WHAT_WAS_MISSING.items()) if flaw in flaws_seen), None)
    too_dark = ", and the picture is very dark" if Flaw.TOO_DARK in flaws_seen else ""
    return (missing or WHAT_WAS_MISSING[Flaw.NO_CARDS]) + too_dark
