"""Where the scans are. It holds only paths, so that it can be handed to another process."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic")


@dataclass(frozen=True, slots=True)
class Pictures:
    folder: Path | None = None  # of --pictures
    data_dir: Path | None = None  # for its decks
    catalogue: Path | None = None  # of the players' own cards

    @property
    def were_given(self) -> bool:
        """Now or earlier: the folder of decks stays when the last one goes."""
        return bool(self.folder or (self.data_dir and (self.data_dir / "decks").exists()))


def scans_in(folder: Path) -> dict[Path, str]:
    """Each with its card's name. macOS leaves hidden twins of its files, and may split their accents off."""
    paths = (path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES)
    return {path: unicodedata.normalize("NFC", re.sub(r"~\d+$", "", path.stem).strip()) for path in paths}
