"""Use an installed Table Referee as a newcomer would."""

import argparse
import json
import re
import socket
import subprocess
import sys
import time
import urllib.request
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = ("api", "calibration", "referee", "vision")
DEMO_CALLS = (
    "Cleared 3 creatures",
    "short",
    "Illegal",
    "Cleared 4 creatures",
    "Hit: the Orb lies on 2 cards",
    "Folded: now 2/2?",
)
TOKEN = "the-install-check-token"
PATIENCE_S = 120


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"install check: {problem}")


def check_wheel(wheel: Path) -> None:
    listing = subprocess.check_output(["git", "ls-files", *PACKAGES], cwd=CHECKOUT, text=True)
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    missing = set(listing.splitlines()) - packed
    strays = {name for name in packed if name.partition("/")[0] not in PACKAGES}
    require(not missing, f"the wheel lacks {sorted(missing)}")
    require(not strays, f"the wheel should not carry {sorted(strays)}")


def check_demo_verdicts(command: Path) -> None:
    printed = subprocess.check_output([command, "demo", "--no-serve"], text=True, timeout=10 * PATIENCE_S)
    print(printed, end="")
    lines = printed.splitlines()
    require(len(lines) == len(DEMO_CALLS), "the demo should print one verdict for each clip, and no warning")
    for line, call in zip(lines, DEMO_CALLS, strict=True):
        require(call in line, f"expected {call!r} in {line!r}")


def check_catalogue(command: Path) -> None:
    question = json.dumps({"battlefield": [{"id": "a", "card": "Forest"}], "source": "a"})
    printed = subprocess.check_output(
        [command, "rules", "could-produce", "-", "--json"], input=question.encode()
    )
    require(json.loads(printed)["types"] == ["G"], f"a Forest should make green: {printed!r}")


def check_served_demo(command: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    browser.addheaders = [("Authorization", f"Bearer {TOKEN}")]

    def get(path: str) -> bytes:
        with browser.open(f"http://127.0.0.1:{port}/{path.lstrip('/')}", timeout=PATIENCE_S) as response:
            return bytes(response.read())

    arguments = ["demo", "--host", "127.0.0.1", "--port", str(port), "--token", TOKEN]
    with subprocess.Popen([command, *arguments], stdout=subprocess.DEVNULL) as server:
        try:
            verdict = json.loads(eventually(lambda: get("/api/v1/verdicts/latest")))
            require(verdict["outcome"] == "cleared", f"the served demo's first call is {verdict}")
            files = re.findall(r'(?:href|src)="([^"#]+\.(?:css|js))"', get("/").decode())
            require(files and all(map(get, files)), "the page has no scripts or styles")
        finally:
            server.terminate()


def eventually(fetch: Callable[[], bytes]) -> bytes:
    deadline_s = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline_s:
        with suppress(OSError):
            return fetch()
        time.sleep(0.5)
    return fetch()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("wheel", type=Path, nargs="?")
    parser.add_argument("--served", action="store_true", help="do not judge all of the demo's clips")
    asked = parser.parse_args()
    installed = (asked.environment / "bin" / "table-referee").absolute()
    if asked.wheel:
        check_wheel(asked.wheel)
    if not asked.served:
        check_demo_verdicts(installed)
    check_catalogue(installed)
    check_served_demo(installed)
