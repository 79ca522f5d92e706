"""The interfaces by which this machine would reach the internet, read from its routing table."""

import re
import subprocess
import sys
from pathlib import Path

# A default route's line, as each system writes it in any language. `by` is an interface's name or address.
DEFAULT_ROUTE = {
    "linux": r"^(?P<by>\S+)\t00000000\t\S+\t\S+\t\S+\t\S+\t(?P<metric>\d+)\t00000000",
    "darwin": r"^default +\S+ +\S+ +(?:\d+ +\d+ +)?(?P<by>\S+)(?P<metric>)",
    "win32": r"^ *0\.0\.0\.0 +0\.0\.0\.0 +\S.*? +(?P<by>[\d.]+) +(?P<metric>\d+)\s*$",
}
COMMANDS = {"darwin": ("/usr/sbin/netstat", "-rn", "-f", "inet"), "win32": ("route.exe", "print", "-4")}
PATIENCE_S = 3.0


def default_routes() -> list[str]:
    """Empty if the system will not say."""
    try:
        return routes_in(_routing_table(), sys.platform)
    except (KeyError, OSError, subprocess.SubprocessError):
        return []


def routes_in(table: str, platform: str) -> list[str]:
    """The preferred one first."""
    routes = re.finditer(DEFAULT_ROUTE[platform], table, re.MULTILINE)
    return [route["by"] for route in sorted(routes, key=lambda route: int(route["metric"] or 0))]


def _routing_table() -> str:
    if sys.platform not in COMMANDS:
        return Path("/proc/net/route").read_text(errors="replace")
    return subprocess.run(
        COMMANDS[sys.platform],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=PATIENCE_S,
        check=True,
    ).stdout
