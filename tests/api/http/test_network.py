from ipaddress import IPv4Address

from api.http.network import Interface, ranked


def test_the_home_network_comes_first_and_a_vpn_is_left_out():
    names = {"lo": "127.0.0.1", "tun0": "10.8.0.2", "docker0": "172.17.0.1", "Tailscale": "100.64.0.7"}
    names |= {"eth1": "203.0.113.9", "wlan0": "192.168.1.23"}
    interfaces = [Interface(name, IPv4Address(address)) for name, address in names.items()]
    interfaces.append(Interface("work", IPv4Address("192.168.77.2"), point_to_point=True))
    assert ranked(interfaces) == ["192.168.1.23", "203.0.113.9"]
