"""The routes that a proxy advertises."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_interface, ip_network

from .inputs import InvalidInputError, quote

type Network = IPv4Network | IPv6Network

# The state Secret holds each route twice, and may not pass 1 MiB.
MAX_ROUTES = 5000

_DEFAULT_ROUTES: frozenset[Network] = frozenset({IPv4Network("0.0.0.0/0"), IPv6Network("::/0")})
_DEVICE_RANGES = (IPv4Network("100.64.0.0/10"), IPv6Network("fd7a:115c:a1e0::/48"))
_VIA_RANGE = IPv6Network("fd7a:115c:a1e0:b1a::/64")
_VIA_SITES = IPv6Network("fd7a:115c:a1e0:b1a::/80")


def advertised_routes(field: str, routes: Sequence[str], *, exit_node: bool) -> list[str]:
    """Each route once, widest first, so that reordering a spec changes no config."""
    if len(routes) > MAX_ROUTES:
        raise InvalidInputError(
            field, f"has {len(routes)} routes and the limit is {MAX_ROUTES}; merge them or use several Connectors"
        )
    networks = {_parse(f"{field}[{index}]", route) for index, route in enumerate(routes)}
    if exit_node:
        networks |= _DEFAULT_ROUTES
    if len(lone := networks & _DEFAULT_ROUTES) == 1:
        raise InvalidInputError(
            field, f"{lone.pop()} is half of an exit node's routes; remove it and set spec.exitNode to true"
        )
    return [str(net) for net in sorted(networks, key=lambda net: (net.prefixlen, net.version, int(net[0])))]


def _parse(field: str, route: str) -> Network:
    try:
        interface = ip_interface(route.strip())
    except ValueError:
        raise InvalidInputError(field, f"{quote(route)} is not a route; write one like 10.0.0.0/24") from None
    network = interface.network
    if int(interface.ip) != int(network.network_address):
        raise InvalidInputError(field, f"{quote(route)} has host bits set; write {network}")
    if isinstance(network, IPv6Network):
        _check_ipv6(field, network)
    return network


def _check_ipv6(field: str, network: IPv6Network) -> None:
    if mapped := network.network_address.ipv4_mapped:
        plain = ip_network((mapped, network.prefixlen - 96))
        raise InvalidInputError(field, f"is an IPv4 route in IPv6 form; write {plain}")
    if network.subnet_of(_VIA_RANGE) and not (network.prefixlen >= 96 and network.subnet_of(_VIA_SITES)):
        raise InvalidInputError(
            field, f"{network} is not a 4via6 route; use a site ID up to 65535 and a prefix of /96 or longer"
        )


def needs_a_route(address: IPv4Address | IPv6Address) -> bool:
    """Whether only a subnet router can lead to the address, since no device can have it."""
    return address in _VIA_RANGE or not any(address in network for network in _DEVICE_RANGES)


def routes_in_effect(wanted: Iterable[str], reported: Iterable[str], *, learns_routes: bool) -> bool:
    """An app connector adds the routes that it learns to those it was given."""
    return set(wanted) <= set(reported) if learns_routes else set(wanted) == set(reported)
