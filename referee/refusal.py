"""The one way in which the rules desk says no."""


class Refusal(Exception):  # noqa: N818 (a refusal is an ordinary reply, not a fault)
    """The question cannot be answered, and the message says why. A forbidden play is answered, not refused.

    `leave_out` is the id of a permanent without which the question may be asked again.
    """

    def __init__(self, message: str, leave_out: str | None = None) -> None:
        super().__init__(message)
        self.leave_out = leave_out
