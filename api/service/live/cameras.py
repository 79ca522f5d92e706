"""What the table watches, and the name under which its calibration is saved."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Playlist:
    """The sources to open in turn. A camera is one source that is opened again whenever it stops."""

    specs: tuple[str, ...]
    recorded: bool = False
    repeats: bool = True
    interval_s: float = 1.0

    @classmethod
    def of(cls, spec: str) -> "Playlist":
        from vision.video.live import is_file

        return cls((spec,), recorded=is_file(spec), repeats=not is_file(spec))


def camera_key(spec: str) -> str:
    """A webcam goes by its name too, because its number may mean another camera tomorrow."""
    from vision.video.live import is_file, list_cameras

    if is_file(spec):
        return str(Path(spec).resolve())
    if not spec.isdecimal():
        return spec
    return next((str(camera) for camera in list_cameras() if camera.number == int(spec)), spec)
