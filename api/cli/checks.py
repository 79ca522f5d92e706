"""What `doctor` looks at. Nothing here downloads, stores or reads the token."""

import os
import platform
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal

from api.cli.batch import usable_cores
from api.cli.serve import NO_CAMERA
from api.cli.system_libraries import remedy_for
from api.http.addresses import ONLY_HERE, base_urls
from api.http.guard import ListenAddress
from api.http.listening import CannotListenError, listen
from api.service.live.cameras import Playlist
from api.service.rules.facts_file import NEWER_FACTS, SHIPPED_FACTS, FactsFile
from api.store import health
from api.store.errors import StoreError
from referee.refusal import Refusal
from referee.wording import counted
from vision.video.errors import SourceError

PACKAGES = ("table-referee", "av", "opencv-python", "mediapipe", "numpy", "fastapi")
SETTLING_S, MEASURING_S = 1.0, 2.0  # a camera first finds its exposure, which sets its rate
LEAST_FPS = 20  # below this a flight is only a handful of frames
LEAST_LONG_SIDE_PX = 960


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    status: Literal["ok", "note", "mend"]
    detail: str


def check_all(
    camera: str | None, host: str, port: int, data_dir: Path, models: Path | None
) -> Iterator[Finding]:
    yield _system()
    try:
        yield from _cameras(camera)
        yield _models(models)
    except ImportError as error:
        yield Finding("libraries", "mend", remedy_for(error) or f"{error}: install Table Referee again")
    yield from _ports(host, port, data_dir)
    yield _addresses(host, port)
    yield _data_folder(data_dir)
    yield from _card_facts(data_dir)


def _system() -> Finding:
    found = [platform.platform(), counted(usable_cores(), "core"), f"Python {platform.python_version()}"]
    for package in PACKAGES:
        with suppress(PackageNotFoundError):  # MediaPipe has no wheel for some systems
            found.append(f"{package} {version(package)}")
    return Finding("system", "ok", ", ".join(found))


def _cameras(given: str | None) -> Iterator[Finding]:
    from vision.video.cameras import list_cameras

    if given is not None and given.lower() == NO_CAMERA:
        return
    named = {given: Playlist.of(given).name} if given else {each.spec: str(each) for each in list_cameras()}
    if not named:
        yield Finding("camera", "note", "no webcam was found: plug one in, or film with a phone")
    for spec, name in named.items():
        try:
            yield from _camera(spec, name)
        except SourceError as error:
            yield Finding("camera", "mend", f"{name}: {error}")


def _camera(spec: str, name: str) -> Iterator[Finding]:
    """Its rate is counted, since a webcam that claims 30 frames a second halves that in poor light."""
    from vision.games.jump.setup import is_dark
    from vision.video.live import open_live

    arrivals_s: list[float] = []
    with open_live(spec) as source:
        for frame in source:  # noqa: B007 (the last is looked at)
            arrivals_s.append(time.monotonic())
            if arrivals_s[-1] - arrivals_s[0] >= SETTLING_S + MEASURING_S:
                break
    settled_s = [each for each in arrivals_s if each >= arrivals_s[0] + SETTLING_S]
    if len(settled_s) < 2:
        raise SourceError("too few pictures came to count their rate")
    fps = (len(settled_s) - 1) / (settled_s[-1] - settled_s[0])
    seen = f"{name}: {frame.size_px[0]} × {frame.size_px[1]} at {fps:.0f} frames a second"
    remedies = []
    if fps < LEAST_FPS:
        remedies.append("too slow to follow a flight: add light, or use another USB port or camera")
    if is_dark(frame.colour()):
        remedies.append("the picture is dark: uncover the lens, or add light")
    yield Finding("camera", "mend" if remedies else "ok", "; ".join([seen, *remedies]))
    if max(frame.size_px) < LEAST_LONG_SIDE_PX:
        yield Finding("camera", "note", f"{name} has few pixels: put it near the cards, or film with a phone")
    if source.warning:
        yield Finding("camera", "mend", source.warning)


def _models(folder: Path | None) -> Finding:
    from vision.detect.hands.finder import HandFinder
    from vision.detect.hands.weights import BUNDLE_NAME, cache_dir

    path = (folder or cache_dir()) / BUNDLE_NAME
    if folder is None and not path.exists():
        return Finding("hand models", "note", "not fetched yet: run `table-referee demo` once, while online")
    with HandFinder(path.parent) as hands:
        hands.load()
    if reason := hands.unavailable_reason:
        remedy = "put a good copy there" if folder else "delete it, and run `table-referee demo` while online"
        return Finding("hand models", "mend", f"{reason}: {remedy}")
    return Finding("hand models", "ok", str(path))


def _ports(host: str, port: int, data_dir: Path) -> Iterator[Finding]:
    ports = {"--port": port}
    with suppress(StoreError):  # the data folder's check tells of it
        if https_port := health.remembered_camera(data_dir).https_port:
            ports["--https-port"] = https_port
    for option, number in ports.items():
        try:
            listen(host, number, option).close()
        except CannotListenError as error:
            yield Finding("port", "mend", f"{error} (all is well if Table Referee is serving there now)")
        else:
            yield Finding("port", "ok", f"{number} is free; a firewall must let it through for phones")


def _addresses(host: str, port: int) -> Finding:
    first, *others = base_urls(ListenAddress(host, port))
    if first.startswith(ONLY_HERE):
        return Finding("address", "mend", f"no phone can reach {first}: join the Wi-Fi, and leave out --host")
    return Finding("address", "ok", ", or else ".join([f"phones are sent to {first}", *others]))


def _data_folder(folder: Path) -> Finding:
    try:
        free_gb, verdicts = health.free_bytes(folder) / 1e9, health.stored_calls(folder)
        health.remembered_camera(folder)
    except (OSError, StoreError) as error:
        return Finding("data folder", "mend", str(error))
    return Finding("data folder", "ok", f"{folder}: {counted(verdicts, 'verdict')}, {free_gb:.1f} GB free")


def _card_facts(data_dir: Path) -> Iterator[Finding]:
    newer = data_dir / NEWER_FACTS
    for path in (SHIPPED_FACTS, newer) if os.path.lexists(newer) else (SHIPPED_FACTS,):
        try:
            yield Finding("card facts", "ok", f"{path}: {FactsFile(path).verify():,} names")
        except Refusal as refusal:
            yield Finding("card facts", "mend", str(refusal))
