"""Which of this machine's addresses a phone on the home network can reach. Nothing is sent to find out."""

import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

import psutil

# Tunnels, and the bridges of containers and virtual machines, as Linux, macOS and Windows name them.
VIRTUAL_NAME = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|feth|ham|docker|br-|bridge|virbr|lx[cd]|cni|podman|veth|vmnet|vboxnet|awdl)"
    r"|vpn|tailscale|wireguard|wintun|zerotier|nordlynx|mullvad|proton|warp|virtualbox|vmware|hyper-v",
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
    return ranked(_interfaces())


def ranked(interfaces: Iterable[Interface]) -> list[str]:
    """The likeliest first. A VPN's address is left out, since no phone at the table can reach it."""
    usable = [
        interface
        for interface in interfaces
        if not (interface.address.is_loopback or interface.address.is_link_local)
        and not (interface.point_to_point or VIRTUAL_NAME.search(interface.name))
    ]
    return [str(interface.address) for interface in sorted(usable, key=_unlikeliness)]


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
