"""The ways in which the table says no. Each message names the cause, for a player to read."""


class NotFoundError(Exception):
    """There is no such thing, or no longer."""


class ConflictError(Exception):
    """The request is sound, but does not fit how things stand."""


class NotReadyError(Exception):
    """It is being made: ask again in a moment."""


class BusyError(Exception):
    """A queue is full."""
