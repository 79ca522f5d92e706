"""The one way in which the rules desk says no."""


class Refusal(Exception):  # noqa: N818 (a refusal is an ordinary reply, not a fault)
    """The question makes no sense, and the message says why. A forbidden play is answered, not refused."""
