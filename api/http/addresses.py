"""The addresses at which phones can find the server."""

from urllib.parse import quote

from starlette.requests import Request

from api.http.guard import ListenAddress
from api.http.network import home_addresses

EVERY_ADDRESS = ("", "0.0.0.0", "::")
ONLY_HERE = ("http://127.", "http://[::1]", "http://localhost")


def hosts_of(address: ListenAddress) -> list[str]:
    """The likeliest first. Asked afresh each time, since a laptop may wake on another network."""
    return (home_addresses() or ["127.0.0.1"]) if address.host in EVERY_ADDRESS else [address.host]


def url_of(host: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def base_urls(address: ListenAddress) -> list[str]:
    return [url_of(host, address.port) for host in hosts_of(address)]


def host_for_others(request: Request) -> str:
    """An address that has worked for this phone will work for the next; the laptop's own may not."""
    known = hosts_of(request.app.state.address)
    return next((host for host in known if host == request.url.hostname), known[0])


def base_url_for_others(request: Request) -> str:
    return url_of(host_for_others(request), request.app.state.address.port)


def pairing_link(base_url: str, token: str) -> str:
    return f"{base_url}/pair?token={quote(token, safe='')}"


def filming_link(host: str, https_port: int, token: str) -> str:
    return f"{pairing_link(url_of(host, https_port, 'https'), token)}&then=camera"
