"""Fixed addresses for a group's replicas: a node port each, on the external addresses of two nodes."""

from collections.abc import Sequence
from dataclasses import replace

from ...models.proxyclass import NodePort
from ..inputs import InvalidInputError
from ..intent import Intent
from ..lenient import json_field, parse_json
from ..names import node_port_name, replica_name
from ..observed import Observed
from ..outcome import soonest, stalled
from ..tailscaled import WIREGUARD_PORT, address_of, endpoint

ADDRESSES_A_REPLICA = 2
_FIELD = "spec.staticEndpoints.nodePort"
# The waker does not follow nodes, which change all the time.
_NODE_RECHECK = 60.0


def port_range(node_port: NodePort) -> list[int]:
    return sorted({port for one in node_port.ports for port in range(one.port, (one.end_port or one.port) + 1)})


def configured_endpoints(seen: Observed, ordinal: int) -> list[str]:
    config = seen["replicas"][ordinal].get("config")
    texts = config["files"].values() if config else []
    return [str(one) for text in texts for one in json_field(parse_json(text, dict), "StaticEndpoints", list)]


def configured_addresses(seen: Observed) -> list[str]:
    return list(map(address_of, configured_endpoints(seen, 0)))


def with_static_endpoints(intent: Intent, node_port: NodePort, seen: Observed) -> Intent:
    """Ports and addresses that are in use stay, as long as they qualify."""
    view, current = seen["references"]["group"]["node_ports"], configured_addresses(seen)
    addresses = sorted(sorted(view["node_addresses"], key=lambda one: one not in current)[:ADDRESSES_A_REPLICA])
    ports = _ports(port_range(node_port), len(intent.hostnames), seen)
    problem = f"no node that the ProxyClass's {_FIELD}.selector matches has an ExternalIP; correct the selector"
    return replace(
        intent,
        env={**intent.env, "PORT": str(WIREGUARD_PORT)},
        node_ports=ports,
        static_endpoints=[[endpoint(address, port) for address in addresses] for port in ports],
        obstacle=intent.obstacle or (None if addresses else stalled(f"spec.proxyClass: {problem}")),
        recheck_in=soonest(intent.recheck_in, _NODE_RECHECK),
    )


def _ports(allowed: Sequence[int], count: int, seen: Observed) -> list[int]:
    view = seen["references"]["group"]["node_ports"]
    assigned = [view["assigned"].get(node_port_name(replica_name(seen["name"], i)), 0) for i in range(count)]
    free = iter(sorted(set(allowed) - {*view["taken"], *assigned}))
    ports = [port if port in allowed else next(free, 0) for port in assigned]
    if 0 in ports:
        problem = f"{_FIELD}.ports has too few free ports for {count} replicas; widen it"
        raise InvalidInputError("spec.proxyClass", f"the ProxyClass's {problem}")
    return ports
