"""Work for the batch tests, in a module that worker processes can import."""

import os
import time
from pathlib import Path

from api.cli.output import FileError, Report


def act_out(file, on_progress):
    """Does what the file's name says."""
    on_progress(0.5)
    verb, _, argument = file.partition(" ")
    match verb:
        case "await":
            while not Path(argument).exists():
                time.sleep(0.01)
        case "touch":
            Path(argument).touch()
        case "refuse":
            raise FileError("it is refused")
        case "break":
            raise ZeroDivisionError("two\nlines")
        case "crash":
            os._exit(9)
    return Report({"pid": os.getpid()}, ["done"])
