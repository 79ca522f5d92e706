"""What macOS asks of a program that uses a camera. Elsewhere, each of these does nothing."""

import sys
from importlib import import_module
from typing import Any

ON_MAC = sys.platform == "darwin"
NOT_ASKED_YET, AUTHORIZED = 0, 3  # of AVAuthorizationStatus

PRIVACY_SETTINGS = "System Settings > Privacy & Security > Camera"
REACTIONS = (
    "macOS can draw balloons over the table when it sees a gesture. "
    "Turn Reactions off, under the green camera in the laptop's menu bar."
)


def run_main_loop() -> None:
    """Call it often, on the main thread: only then does macOS ask for permission, or see a new camera."""
    if ON_MAC:
        _av().NSRunLoop.mainRunLoop().runUntilDate_(_av().NSDate.dateWithTimeIntervalSinceNow_(0))


def why_forbidden() -> str | None:
    if not ON_MAC:
        return None
    status = _av().AVCaptureDevice.authorizationStatusForMediaType_(_av().AVMediaTypeVideo)
    if status == NOT_ASKED_YET:
        return "macOS is asking whether the terminal may use the camera: answer it on the laptop's screen"
    return None if status == AUTHORIZED else f"allow the terminal to use the camera, in {PRIVACY_SETTINGS}"


def reactions_warning(camera_name: str) -> str | None:
    if not ON_MAC:
        return None
    devices = _av().AVCaptureDevice
    if not hasattr(devices, "reactionEffectGesturesEnabled") or not devices.reactionEffectGesturesEnabled():
        return None  # they came with macOS 14
    reacts = (
        camera_name.startswith(device.localizedName()) and device.canPerformReactionEffects()
        for device in devices.devicesWithMediaType_(_av().AVMediaTypeVideo)
    )
    return REACTIONS if any(reacts) else None


def _av() -> Any:
    return import_module("AVFoundation")  # cv2-enumerate-cameras brings it
