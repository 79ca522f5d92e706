"""Where --out puts what it saves for each file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from api.cli.output import describe, fail

MAX_STEM_BYTES = 200  # leaves room for our suffix within a file system's 255


@dataclass(frozen=True, slots=True)
class OutFolder:
    folder: Path
    stems: dict[str, str]

    @classmethod
    def prepare(cls, folder: Path | None, files: Sequence[str]) -> "OutFolder | None":
        """Make the folder before any work is done. Files of the same name get different stems."""
        if folder is None:
            return None
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            fail(f"cannot make the folder for --out: {describe(error)}")
        stems: dict[str, str] = {}
        taken: set[str] = set()
        for file in dict.fromkeys(files):
            stem = base = Path(file).stem.encode(errors="replace")[:MAX_STEM_BYTES].decode(errors="ignore")
            copies = 1
            while stem.casefold() in taken:
                copies += 1
                stem = f"{base}-{copies}"
            taken.add(stem.casefold())
            stems[file] = stem
        return cls(folder, stems)

    def path(self, file: str, ending: str) -> Path:
        return self.folder / f"{self.stems[file]}-{ending}"


def write_whole(path: Path, content: bytes) -> None:
    """A full disk leaves no empty or cut file, and spoils none from an earlier run."""
    draft = path.with_name(f".{path.name}.partial")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # under the name that was asked for
    finally:
        draft.unlink(missing_ok=True)
