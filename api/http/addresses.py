"""The addresses at which phones can find the server."""

from urllib.parse import quote

from api.http.guard import Door
from api.service.network import home_addresses

EVERY_ADDRESS = ("", "0.0.0.0", "::")


def base_urls(door: Door) -> list[str]:
    """The likeliest first. Asked afresh each time, since a laptop may wake on another network."""
    hosts = (home_addresses() or ["127.0.0.1"]) if door.host in EVERY_ADDRESS else [door.host]
    return [f"http://{f'[{host}]' if ':' in host else host}:{door.port}" for host in hosts]


def pairing_link(base_url: str, token: str) -> str:
    return f"{base_url}/pair?token={quote(token, safe='')}"
