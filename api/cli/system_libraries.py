"""The remedy for a library that pip cannot install, because it belongs to the system."""

import re

MISSING_ON_LINUX = re.compile(r"(lib[\w.+-]+\.so[\d.]*): cannot open shared object file")


def remedy_for(error: ImportError) -> str | None:
    """One line, or None if the error is about something else."""
    if missing := MISSING_ON_LINUX.search(str(error)):
        return (
            f"the system library {missing[1]} is missing: run `sudo apt install libgl1 libglib2.0-0` "
            "(on Fedora, `sudo dnf install mesa-libGL glib2`)"
        )
    if "DLL load failed" in str(error):
        return (
            "a Windows library is missing: run `winget install Microsoft.VCRedist.2015+.x64` "
            "(an N edition of Windows also needs its Media Feature Pack)"
        )
    return None


if __name__ == "__main__":  # run.py asks this before it starts the tests
    try:
        import cv2  # noqa: F401
    except ImportError as error:
        raise SystemExit(f"table-referee: {remedy_for(error) or error}") from None
