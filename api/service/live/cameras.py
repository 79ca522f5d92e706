"""What the table watches, what the players call it, and the name under which its calibration is saved."""

from dataclasses import dataclass
from pathlib import Path

from vision.video.crop import Crop
from vision.video.specs import (
    WEBCAM_SCHEME,
    is_call,
    is_file,
    is_number,
    is_phone,
    is_webcam,
    without_secrets,
)


@dataclass(frozen=True, slots=True)
class Playlist:
    """The sources to open in turn. A camera is one source that is opened again whenever it stops."""

    specs: tuple[str, ...]
    recorded: bool = False
    repeats: bool = True
    interval_s: float = 1.0
    name: str = "Recordings"
    flips: tuple[str, ...] = ()  # the recordings in which a flip is taken to be announced

    @classmethod
    def of(cls, spec: str, name: str | None = None) -> "Playlist":
        interval_s = 0.05 if is_phone(spec) else 1.0  # opening a phone's feed costs nothing
        return cls((spec,), is_file(spec), not is_file(spec), interval_s, name or _name_of(spec))

    def by_name(self) -> "Playlist":
        """A webcam that was given by its number goes by its name from when it is first seen."""
        if not is_number(self.specs[0]):
            return self

        from vision.video.cameras import find_camera, list_cameras

        camera = find_camera(self.specs[0], list_cameras())
        return Playlist.of(camera.spec) if camera else self


@dataclass(frozen=True, slots=True)
class CameraWish:
    """What the command line asked for."""

    given: Playlist | None = None
    webcams: bool = False
    """Whether a phone may switch this machine's own cameras on. If so, one is the default."""
    crop: Crop | None = None


def camera_key(spec: str) -> str:
    """A webcam goes by its name too, because its number may mean another camera tomorrow."""
    if is_file(spec):
        return str(Path(spec).resolve())
    if not is_webcam(spec):
        return "call" if is_call(spec) else "phone" if is_phone(spec) else spec  # their ids change

    from vision.video.cameras import find_camera, list_cameras

    return str(find_camera(spec, list_cameras()) or spec)


def _name_of(spec: str) -> str:
    if is_webcam(spec):
        return f"Camera {spec}" if is_number(spec) else spec.removeprefix(WEBCAM_SCHEME)
    name = Path(spec).name if is_file(spec) else without_secrets(spec)
    return name.encode(errors="replace").decode()  # a file's name need not be Unicode
