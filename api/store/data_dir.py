"""Where the data lives unless the user says otherwise."""

from pathlib import Path

from platformdirs import user_data_path


def default_data_dir() -> Path:
    return user_data_path("table-referee", appauthor=False)
