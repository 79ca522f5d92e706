"""The errors that sources raise. Importing them loads no vision library."""

from typing import Literal

TroubleCode = Literal[
    "no_webcam",
    "phone_lost",
    "phone_asleep",
    "phone_asking",
    "phone_stopped",
    "phone_shut_out",
    "phone_absent",
    "call_unshared",
    "layout_changed",
]


class SourceError(Exception):
    """A file, camera or stream cannot be used. The message is one line that names the cause."""


class CameraError(SourceError):
    """Trouble that the players mend themselves, with a code for the page. The message stands alone."""

    def __init__(self, code: TroubleCode, message: str) -> None:
        super().__init__(message)
        self.code = code
