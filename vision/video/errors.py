"""The one error that sources raise. Importing it loads no vision library."""


class SourceError(Exception):
    """A file, camera or stream cannot be used. The message is one line that names the cause."""
