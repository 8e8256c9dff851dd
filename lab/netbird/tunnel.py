"""The tunnel between the stand-in client and its network: IP packets in UDP, each after its peer's ID."""

import fcntl
import os
import struct
import subprocess
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

IPV4 = IPv4Network("100.80.0.0/16")
IPV6 = IPv6Network("fd00:80::/64")
# An address is given by its number in both networks.
RESOLVER, HOSTS, FIRST_PEER = 1, (10, 11), 256
ID_LENGTH = 20
MTU = 1280

_INTERFACE = "wt0"
_TUNSETIFF, _IFF_TUN, _IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


def open_interface(addresses: Iterable[object]) -> int:
    """Create the interface, with a route to both networks, and return the descriptor that carries its packets."""
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", _INTERFACE.encode(), _IFF_TUN | _IFF_NO_PI))
    _ip("link", "set", _INTERFACE, "mtu", str(MTU), "up")
    for address in map(str, addresses):
        _ip("address", "add", f"{address}/{(IPV6 if ':' in address else IPV4).prefixlen}", "dev", _INTERFACE)
    return device


def destination(packet: bytes) -> str:
    return str(IPv4Address(packet[16:20]) if packet[0] >> 4 == 4 else IPv6Address(packet[24:40]))


def _ip(*arguments: str) -> None:
    subprocess.run(("busybox", "ip", *arguments), check=True)
