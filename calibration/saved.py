"""A plane that is kept for one camera, with a thumbnail by which to tell that the camera has not moved."""

import base64
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.plane import Plane

FORMAT_VERSION = 2  # version 1 has no term for a squeezed picture
THUMBNAIL_PX = (160, 90)
MIN_LIKENESS = 0.5  # fine detail stops matching when the view moves by one percent


@dataclass(frozen=True, eq=False)
class Calibration:
    plane: Plane
    thumbnail: NDArray[np.uint8]

    @classmethod
    def of(cls, plane: Plane, picture: NDArray[Any]) -> "Calibration":
        return cls(plane, _thumbnail(picture))

    def still_fits(self, picture: NDArray[Any]) -> bool:
        if picture.shape[1::-1] != self.plane.size_px:
            return False
        then, now = _detail(self.thumbnail), _detail(_thumbnail(picture))
        return bool((then * now).sum() > MIN_LIKENESS * np.sqrt((then**2).sum() * (now**2).sum()))

    def to_json(self) -> dict[str, Any]:
        thumbnail = base64.b64encode(self.thumbnail.tobytes()).decode()
        return {"version": FORMAT_VERSION, **self.plane.to_json(), "thumbnail": thumbnail}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Calibration":
        try:
            if stored["version"] not in range(1, FORMAT_VERSION + 1):
                raise ValueError(
                    f"it is of version {stored['version']}, and this release reads {FORMAT_VERSION}"
                )
            thumbnail = np.frombuffer(base64.b64decode(stored["thumbnail"]), np.uint8)
            return cls(Plane.from_json(stored), thumbnail.reshape(THUMBNAIL_PX[::-1]))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"the saved calibration cannot be read: {error}") from error


def _thumbnail(picture: NDArray[Any]) -> NDArray[np.uint8]:
    small = cv2.resize(picture, THUMBNAIL_PX, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), np.uint8)


def _detail(thumbnail: NDArray[np.uint8]) -> NDArray[Any]:
    """Clipped, so that the table's faint grain outvotes the few cards that have come or gone."""
    grey = thumbnail.astype(np.float32)
    return np.asarray(np.clip(grey - cv2.GaussianBlur(grey, (0, 0), 1.5), -3, 3))
