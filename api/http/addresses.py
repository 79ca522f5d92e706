"""The addresses at which phones can find the server."""

from urllib.parse import quote

from api.http.guard import ListenAddress
from api.http.network import home_addresses

EVERY_ADDRESS = ("", "0.0.0.0", "::")


def base_urls(address: ListenAddress) -> list[str]:
    """The likeliest first. Asked afresh each time, since a laptop may wake on another network."""
    hosts = (home_addresses() or ["127.0.0.1"]) if address.host in EVERY_ADDRESS else [address.host]
    return [f"http://{f'[{host}]' if ':' in host else host}:{address.port}" for host in hosts]


def pairing_link(base_url: str, token: str) -> str:
    return f"{base_url}/pair?token={quote(token, safe='')}"
