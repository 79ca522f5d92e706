"""The line at the top of every phone, in words for the players and as a code for the page."""

from dataclasses import dataclass
from typing import Literal

from vision.video.errors import TroubleCode

TableState = Literal[
    "looking", "ready", "in_flight", "starting", "paused", "camera_lost", "ended", "no_camera"
]
JUDGING_STATES = ("looking", "ready", "in_flight")

AdviceCode = Literal["too_dark", "no_cards", "touching", "row_unclear", "no_room", "camera_low", "camera_far"]
NoticeCode = Literal["view_changed", "falling_behind"]
HintCode = Literal[AdviceCode, TroubleCode, NoticeCode]

CAMERA_HINTS = {
    "no_camera": "No camera is in use",
    "starting": "Starting the camera",
    "paused": "The camera is paused",
    "camera_lost": "No picture, trying again",
    "ended": "The recording has ended",
}
NOTICES: dict[NoticeCode, str] = {
    "view_changed": "The picture turned or grew: looking afresh",
    "falling_behind": "The laptop is behind: close other programs",
}


@dataclass(frozen=True, slots=True)
class Hint:
    state: str
    words: str
    code: str | None = None
