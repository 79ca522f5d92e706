from ipaddress import IPv4Address

import pytest

from api.http.default_routes import routes_in
from api.http.network import Interface, ranked


def test_the_home_network_comes_first_and_a_vpn_is_left_out():
    names = {"lo": "127.0.0.1", "tun0": "10.8.0.2", "docker0": "172.17.0.1", "Tailscale": "100.64.0.7"}
    names |= {"eth1": "203.0.113.9", "wlan0": "192.168.1.23"}
    interfaces = [Interface(name, IPv4Address(address)) for name, address in names.items()]
    interfaces.append(Interface("work", IPv4Address("192.168.77.2"), point_to_point=True))
    assert ranked(interfaces) == ["192.168.1.23", "203.0.113.9"]


LINUX = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
lan\t00000000\t0100000A\t0003\t0\t0\t600\t00000000\t0\t0\t0
tun0\t00000000\t0100080A\t0003\t0\t0\t50\t00000000\t0\t0\t0
eth1\t0038A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0
"""
MACOS = """Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                 tun0
default            10.0.0.1           UGScIg                lan
192.168.56         link#9             UC                   eth1      !
"""
WINDOWS = """Aktive Routen:
     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik
          0.0.0.0          0.0.0.0         10.0.0.1        10.0.0.23     35
          0.0.0.0          0.0.0.0   Auf Verbindung         10.8.0.2      5
     192.168.56.0    255.255.255.0   Auf Verbindung     192.168.56.1    281
St\u00e4ndige Routen:
          0.0.0.0          0.0.0.0     192.168.56.1  Standard
"""


@pytest.mark.parametrize(("platform", "table"), {"linux": LINUX, "darwin": MACOS, "win32": WINDOWS}.items())
def test_the_default_route_beats_a_virtual_adapter_with_a_plain_name_unless_it_is_a_tunnel(platform, table):
    names = {"eth1": "192.168.56.1", "tun0": "10.8.0.2", "lan": "10.0.0.23"}
    interfaces = [Interface(name, IPv4Address(address)) for name, address in names.items()]
    routes = routes_in(table, platform)
    assert len(routes) == 2 and routes[0] in ("tun0", "10.8.0.2")
    assert ranked(interfaces, routes) == ["10.0.0.23", "192.168.56.1"] == ranked(interfaces)[::-1]


def test_a_bridge_that_holds_the_default_route_is_the_home_network():
    assert ranked([Interface("vEthernet (External)", IPv4Address("10.0.0.23"))], ["10.0.0.23"]) == [
        "10.0.0.23"
    ]
