"""How a proxy of its own carries tailnet traffic to a Service: by the kernel's rules, or by tailscaled's relaying."""

from dataclasses import replace

from .class_options import USERSPACE_REMEDY, ClassOptions
from .inputs import InvalidInputError, quote
from .intent import Intent
from .lenient import parse_json
from .names import Json
from .observed import Observed
from .outcome import Notice, waiting
from .serve import tcp_forwards
from .tailscaled import ADDRESS_MAP_FILE, SERVE_FILE, TARGET_VARIABLE, address_mappings, endpoint, is_ipv6

# The waker reports only whether a Service has a ready pod, and only if the Service has a selector.
ENDPOINT_RECHECK = 10.0


def is_headless(service: Json) -> bool:
    return bool(service["spec"].get("clusterIP") == "None")


def cluster_ips(service: Json) -> list[str]:
    spec = service["spec"]
    return list(spec.get("clusterIPs") or [spec["clusterIP"]])


def forward(intent: Intent, service: Json, seen: Observed, options: ClassOptions) -> Intent:
    """Raises InvalidInputError."""
    if options.userspace and (problem := _why_not_relayed(service)):
        raise InvalidInputError("spec.ports", f"{problem}; {USERSPACE_REMEDY}")
    if is_headless(service):
        return _to_pods(intent, service, seen)
    external_name = service["spec"]["externalName"] if service["spec"].get("type") == "ExternalName" else ""
    if options.userspace:
        return replace(intent, userspace=True, serve=_relay(service, external_name or cluster_ips(service)[0]))
    if external_name:
        return replace(intent, env={**intent.env, "TS_EXPERIMENTAL_DEST_DNS_NAME": external_name})
    return _to_cluster_ips(intent, service, seen)


def without_old_relays(intent: Intent, seen: Observed) -> Intent:
    """tailscaled remembers its serve config, and only an empty one makes it forget."""
    return replace(intent, serve={}) if intent.serve is None and SERVE_FILE in _files(seen) else intent


def working_addresses(service: Json, seen: Observed, addresses: list[str]) -> list[str]:
    """Those of the device's on which every port of the Service answers."""
    files = _files(seen)
    if parse_json(files.get(SERVE_FILE, ""), dict) and not _why_not_relayed(service):
        return addresses
    return in_families(addresses, cluster_ips(service)[: 2 if ADDRESS_MAP_FILE in files else 1])


def in_families(addresses: list[str], others: list[str]) -> list[str]:
    return [address for address in addresses if is_ipv6(address) in map(is_ipv6, others)]


def _to_cluster_ips(intent: Intent, service: Json, seen: Observed) -> Intent:
    first, *second = cluster_ips(service)
    intent = replace(intent, env={**intent.env, TARGET_VARIABLE: first}, all_families=True)
    if not (second or is_ipv6(first)):
        return intent
    live, state = seen["stateful_set"], seen["replicas"][0]["state"]
    # The other family takes another pod template, and an upgrade of the operator must restart no proxy.
    if live and live["target"] == first and not live["all_families"]:
        message = (
            f"The proxy was created for {'IPv6' if is_ipv6(first) else 'IPv4'} alone. To restart it for both, as the "
            f"same device: kubectl -n {seen['settings']['namespace']} delete statefulset {seen['name']}"
        )
        notice = Notice(reason="SingleAddressFamily", message=message)
        return replace(intent, all_families=False, notices=[*intent.notices, notice])
    if not second:
        # Peers try a device's IPv4 address first, and the kernel cannot translate between families.
        return replace(intent, serve=_relay(service, first))
    addresses = state["device"]["addresses"] if state and state["device"] else []
    return replace(intent, address_map={"svc:second-family": address_mappings(addresses, second)})


def _to_pods(intent: Intent, service: Json, seen: Observed) -> Intent:
    """tailscaled resolves the name for each connection. containerboot would do so every ten minutes."""
    metadata, pods = service["metadata"], seen["references"]["headless"]
    name = f"{metadata['name']}.{metadata['namespace']}.svc.{seen['settings']['cluster_domain']}."
    targets, obstacle = {}, None
    for port in _tcp_ports(service):
        wanted = port.get("targetPort") or port["port"]
        if number := pods["ports"].get(port.get("name", "")) if isinstance(wanted, str) else wanted:
            targets[port["port"]] = endpoint(name, number)
        else:
            obstacle = waiting(f"No pod of the Service has the port {quote(wanted)} yet.", ENDPOINT_RECHECK)
    intent = replace(intent, serve=tcp_forwards(targets), obstacle=obstacle)
    if not _why_not_relayed(service):
        return replace(intent, userspace=True)
    # The kernel takes the rest to one pod. Each change of pod restarts the proxy.
    addresses, current = pods["addresses"], seen["stateful_set"]["target"] if seen["stateful_set"] else ""
    if not addresses:
        return replace(intent, obstacle=waiting("The Service has no ready pod yet.", ENDPOINT_RECHECK))
    target = current if current in addresses else min(addresses, key=lambda address: (is_ipv6(address), address))
    return replace(intent, env={**intent.env, TARGET_VARIABLE: target}, recheck_in=ENDPOINT_RECHECK)


def _relay(service: Json, host: str) -> Json:
    return tcp_forwards({port["port"]: endpoint(host, port["port"]) for port in _tcp_ports(service)})


def _tcp_ports(service: Json) -> list[Json]:
    return [port for port in service["spec"].get("ports", []) if port.get("protocol", "TCP") == "TCP"]


def _why_not_relayed(service: Json) -> str:
    """Empty if tailscaled can carry the whole Service by itself."""
    ports = service["spec"].get("ports", [])
    for port in ports:
        if port.get("protocol", "TCP") != "TCP":
            return f"{port['protocol']} port {port['port']} needs the kernel"
    return "" if ports else "a Service that lists no ports needs the kernel"


def _files(seen: Observed) -> dict[str, str]:
    state = seen["replicas"][0]["state"]
    return state["files"] if state else {}
