"""How the store fails."""


class StoreError(Exception):
    """The data folder cannot be read or written. The message is one line that names the cause."""
