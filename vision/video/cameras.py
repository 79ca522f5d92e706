"""The webcams that are plugged in, and why one of them will not open."""

import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2

from vision.video import macos
from vision.video.specs import WEBCAM_SCHEME, is_number

BACKEND = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(
    sys.platform, cv2.CAP_ANY
)
"""Listing and opening must use the same one, or their numbers may differ."""

NO_WEBCAM = "No webcam: film with a phone, or plug one in"
WINDOWS_PRIVACY_SETTINGS = "Settings > Privacy & security > Camera"


@dataclass(frozen=True, slots=True)
class Camera:
    number: int
    name: str
    device: Path | None = None

    @property
    def spec(self) -> str:
        """By name, because after an unplug its number may be that of the camera which faces the players."""
        return WEBCAM_SCHEME + self.name

    def __str__(self) -> str:
        return f"{self.number} ({self.name})"


def list_cameras() -> list[Camera]:
    """Empty also where the system cannot be asked; a camera may still open by its number."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        found = enumerate_cameras(BACKEND)
    except Exception:  # it calls each system's own libraries, and a list of names is never worth a failure
        return []
    on_linux = sys.platform == "linux"
    cameras, named = [], Counter[str]()
    for each in sorted(found, key=lambda each: each.index):
        named[each.name] += 1
        name = each.name if named[each.name] == 1 else f"{each.name} #{named[each.name]}"
        cameras.append(Camera(each.index, name, Path(each.path) if on_linux and each.path else None))
    return cameras


def find_camera(spec: str, cameras: list[Camera]) -> Camera | None:
    return next((each for each in cameras if each.spec == spec or _has_number(each, spec)), None)


def _has_number(camera: Camera, spec: str) -> bool:
    return is_number(spec) and camera.number == int(spec)


def why_unavailable(number: int, cameras: list[Camera], platform: str = sys.platform) -> str:
    """OpenCV only says that a camera did not open. Work out whether it is missing, forbidden or busy."""
    camera = next((camera for camera in cameras if camera.number == number), None)
    if camera is None and cameras:
        return f"there is no camera {number}: choose from {', '.join(map(str, cameras))}"
    if camera is None:
        return NO_WEBCAM
    if camera.device and not os.access(camera.device, os.R_OK | os.W_OK):
        return f"no permission to use camera {camera}: run `sudo usermod -aG video $USER`, then log in again"
    busy = f"camera {camera} is busy: close the other program that uses it"
    if platform == "win32":
        return f"{busy}, or allow the terminal to use it in {WINDOWS_PRIVACY_SETTINGS}"
    return macos.why_forbidden() or busy
