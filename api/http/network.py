"""Which of this machine's addresses a phone on the home network can reach. Nothing is sent to find out."""

import re
import socket
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network

import psutil

from api.http.default_routes import default_routes

# As Linux, macOS and Windows name them.
TUNNEL_NAME = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|feth|ham)"
    r"|vpn|tailscale|wireguard|wintun|zerotier|nordlynx|mullvad|proton|warp",
    re.IGNORECASE,
)
BRIDGE_NAME = re.compile(  # of containers and virtual machines
    r"^(docker|br-|bridge|virbr|lx[cd]|cni|podman|veth|vmnet|vboxnet|awdl)|virtualbox|vmware|hyper-v",
    re.IGNORECASE,
)
HARDWARE_NAME = re.compile(r"^(wl|en|eth|wi-?fi)", re.IGNORECASE)
HOME_RANGES = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))  # likeliest first


@dataclass(frozen=True, slots=True)
class Interface:
    name: str
    address: IPv4Address
    point_to_point: bool = False


def home_addresses() -> list[str]:
    interfaces = tuple(_interfaces())
    return ranked(interfaces, _routes_with(interfaces))


@lru_cache(maxsize=1)
def _routes_with(_present: tuple[Interface, ...]) -> list[str]:
    """Asking starts a program, so it is done only when the interfaces have changed."""
    return default_routes()


def ranked(interfaces: Iterable[Interface], routes: Sequence[str] = ()) -> list[str]:
    """The default routes' first, since a virtual adapter may have any name. No phone can reach a VPN's."""

    def route_of(interface: Interface) -> int:
        ways = (interface.name, str(interface.address))
        return next((place for place, by in enumerate(routes) if by in ways), len(routes))

    usable = [
        interface
        for interface in interfaces
        if not (interface.address.is_loopback or interface.address.is_link_local)
        and not (interface.point_to_point or TUNNEL_NAME.search(interface.name))
        and (route_of(interface) < len(routes) or not BRIDGE_NAME.search(interface.name))
    ]
    return [str(each.address) for each in sorted(usable, key=lambda it: (route_of(it), _unlikeliness(it)))]


def _unlikeliness(interface: Interface) -> tuple[bool, bool, int]:
    at_home = [interface.address in network for network in HOME_RANGES]
    rank = at_home.index(True) if any(at_home) else len(HOME_RANGES)
    return not any(at_home), not HARDWARE_NAME.search(interface.name), rank


def _interfaces() -> list[Interface]:
    try:
        addresses, states = psutil.net_if_addrs(), psutil.net_if_stats()
    except OSError:
        return []
    return [
        Interface(name, IPv4Address(entry.address), point_to_point=entry.ptp is not None)
        for name, entries in addresses.items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
