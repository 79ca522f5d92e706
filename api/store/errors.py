"""How the store fails."""


class StoreError(Exception):
    """The data folder cannot be read or written. The message is one line that names the cause."""


class HistoryLockedError(StoreError):
    """Another program is writing to the history, and has not let go in time. Reading still works."""


class DamagedRecordError(StoreError):
    """One record cannot be read. The others can."""
