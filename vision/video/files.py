"""Opening a user's file, with a plain reason when that fails."""

import stat
from pathlib import Path
from typing import BinaryIO

from vision.video.errors import SourceError


def open_file(path: Path) -> BinaryIO:
    try:
        details = path.stat()
        if stat.S_ISDIR(details.st_mode):
            raise SourceError("this is a folder, not a file")
        if not stat.S_ISREG(details.st_mode):  # opening a pipe would wait for ever
            raise SourceError("this is not an ordinary file")
        if details.st_size == 0:
            raise SourceError("the file is empty")
        return path.open("rb")
    except FileNotFoundError:
        raise SourceError("no such file") from None
    except PermissionError:
        raise SourceError("no permission to read the file") from None
    except OSError as error:
        raise SourceError(f"the file cannot be read: {error.strerror}") from None
