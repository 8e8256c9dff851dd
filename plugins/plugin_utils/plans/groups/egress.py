"""An egress group: a port on the pods for each of a member's, and a Service that leads to the pods that have it."""

import zlib
from collections.abc import Iterable, Mapping
from functools import partial
from ipaddress import ip_address
from itertools import chain
from typing import Any

from ..changes import Change, delete
from ..containerboot import LOCAL_PORT
from ..egress import HEALTH_PORT, cluster_name
from ..inputs import tidy_name
from ..lenient import json_field, parse_json
from ..names import DNS_NAME, DNS_RECORD, SLICE_SERVICE, Json, Owner, labels_of, owner_in
from ..routes import needs_a_route
from ..tailscaled import EGRESS_FILE
from .fleet import Fleet, Host, Routing
from .records import EgressEntry, Entry, Line, dump

# Tailscale's operator keeps to the first thousand. All are below the node ports and the ephemeral ones.
_FIRST_PORT, _USUAL_END, _END = 10000, 11000, 30000
_PINGS_A_REPLICA = 3
_EGRESS_LABEL = {"tailscale.com/svc-type": "egress"}


def route_egress(fleet: Fleet, old_files: Mapping[str, str]) -> Routing:
    routing = Routing(lines=fleet.admit(partial(_objection, fleet)))
    entries = {key: entry for key, line in routing.lines.items() if (entry := _entry(line))}
    names = _service_names(fleet, entries)
    keys = _config_keys(names)
    ports = allocate(
        {key: entry["ports"] for key, entry in entries.items()},
        [{key: line["ports"] for key, line in fleet.old_lines.items()}, _ports_in(old_files, keys)],
    )
    config = {keys[key]: _config(fleet, names[key], entry, ports[key]) for key, entry in entries.items()}
    routing.files = {EGRESS_FILE: dump(config), "hep-pings": str(_PINGS_A_REPLICA * fleet.replicas)}
    targets = {host.ordinal: _loaded_targets(host, config) for host in fleet.hosts}
    routing.lagging = {ordinal for ordinal, loaded in targets.items() if len(loaded) < len(config)}

    slices = set()
    for key, entry in entries.items():
        name, line, labels = names[key], routing.lines[key], fleet.member_labels(key) | _EGRESS_LABEL
        reached = {host.ordinal: targets[host.ordinal].get(keys[key], []) for host in fleet.hosts}
        serving = set()
        for family in _families(fleet, entry):
            hosts = [host for host in fleet.hosts if _of(family, reached[host.ordinal]) and _of(family, _ips(host))]
            serving |= {host.ordinal for host in hosts}
            slices.add(slice_name := f"{name}-{family.lower()}")
            body = _slice(fleet, name, labels, family, hosts, _pod_ports(entry, ports[key]))
            if hosts or fleet.live("EndpointSlice", slice_name):
                routing.after += fleet.ensure("EndpointSlice", slice_name, body)
        line["ports"] = ports[key]
        if not fleet.view["families"]:
            continue
        writes = _service_writes(fleet, name, labels, entry, ports[key])
        routing.last += writes
        if writes and writes[0]["verb"] != "patch":
            # No pod's report will start another run if they all have the entry already.
            routing.recheck_in = 0.1 if not routing.lagging else routing.recheck_in
        else:
            line["serving"], line["address"] = len(serving), cluster_name(name, fleet.seen["settings"])
        if not line["problem"] and reached and not routing.lagging and not any(reached.values()):
            target = entry["fqdn"] or entry["ip"]
            line["problem"] = f"its replicas do not see {target} on the tailnet; check the name, and the policy"
    routing.after += remove_others(fleet, services=names.values(), slices=slices)
    return routing


def remove_others(fleet: Fleet, services: Iterable[str] = (), slices: Iterable[str] = ()) -> list[Change]:
    """Members' Services and slices, but for those named."""
    return [
        delete(kind, fleet.namespace, name)
        for kind, kept in (("Service", services), ("EndpointSlice", slices))
        for name in sorted(set(fleet.names_of(kind)) - set(kept))
    ]


def allocate(
    wanted: Mapping[str, Iterable[str]], memories: Iterable[Mapping[str, Mapping[str, int]]]
) -> dict[str, dict[str, int]]:
    """Earlier memories count for more. A port that any of them holds goes to nobody new, as a pod may still use it."""
    result: dict[str, dict[str, int]] = {key: {} for key in wanted}
    taken: set[int] = set()
    for memory in memories:
        for key, ports in memory.items():
            for port, number in ports.items():
                usable = number not in taken and _FIRST_PORT <= number < _END
                if usable and port in wanted.get(key, ()):
                    result[key].setdefault(port, number)
                taken.add(number)
    for key, names in wanted.items():
        for port in names:
            if port not in result[key]:
                start = _FIRST_PORT + zlib.crc32(f"{key} {port}".encode()) % (_USUAL_END - _FIRST_PORT)
                numbers = chain(range(start, _USUAL_END), range(_FIRST_PORT, start), range(_USUAL_END, _END))
                result[key][port] = next(number for number in numbers if number not in taken)
                taken.add(result[key][port])
    return {key: dict(sorted(ports.items())) for key, ports in result.items()}


def _entry(line: Line) -> EgressEntry | None:
    entry = line["record"]["entry"]
    return entry if entry and entry["type"] == "egress" else None


def _objection(fleet: Fleet, entry: Entry) -> str:
    if entry["type"] != "egress":
        return "it is an egress group"
    if not entry["ip"]:
        return ""
    if fleet.view["families"] and not _families(fleet, entry):
        return f"the cluster has no Service addresses in the family of {entry['ip']}; use the target's other address"
    prefs = [state["prefs"] for replica in fleet.seen["replicas"] if (state := replica["state"]) and state["prefs"]]
    if needs_a_route(ip_address(entry["ip"])) and not any(one["accept_routes"] for one in prefs):
        remedy = "give the group a ProxyClass that sets spec.tailscale.acceptRoutes"
        return f"{entry['ip']} is behind a subnet router, and no replica accepts routes; {remedy}"
    return ""


def _service_names(fleet: Fleet, keys: Iterable[str]) -> dict[str, str]:
    """Each differs from group to group, so that two never write the same Service during a move."""
    members = {key: Owner(*key.split("_")) for key in keys}
    names = {key: one._replace(type=f"{one.type}/{fleet.owner.name}").child_name() for key, one in members.items()}
    # Tailscale's operator gives them random names, which clients have resolved.
    for name in set(fleet.names_of("Service")) - set(names.values()):
        owner = owner_in(labels_of(fleet.live("Service", name) or {}))
        if owner and owner.roster_key() in names:
            names[owner.roster_key()] = name
    return names


def usual_config_key(namespace: str, name: str) -> str:
    return f"{namespace}-{name}"


def _config_keys(service_names: Mapping[str, str]) -> dict[str, str]:
    """The usual key can be another member's too or, as it names a chain in the firewall, tailscaled's own."""
    members: dict[str, str] = {}
    for key, service in service_names.items():
        usual = usual_config_key(*key.split("_")[1:])
        members[f"{service}.svc" if usual in members or usual.startswith("ts-") else usual] = key
    return {key: config_key for config_key, key in members.items()}


def _ports_in(files: Mapping[str, str], keys: Mapping[str, str]) -> dict[str, dict[str, int]]:
    config = parse_json(files.get(EGRESS_FILE, ""), dict)
    return {key: _port_map(json_field(config, name, dict)) for key, name in keys.items()}


def _port_map(entry: Json) -> dict[str, int]:
    rules = [rule for rule in json_field(entry, "ports", list) if isinstance(rule, dict)]
    return {
        f"{rule.get('protocol')}-{rule.get('targetPort')}".lower(): json_field(rule, "matchPort", int) for rule in rules
    }


def _split(port: str) -> tuple[str, int]:
    protocol, _, number = port.partition("-")
    return protocol.upper(), int(number)


def _health_port(ports: Iterable[str]) -> int:
    return next(number for number in range(LOCAL_PORT, _END) if f"tcp-{number}" not in ports)


def _config(fleet: Fleet, name: str, entry: EgressEntry, ports: Mapping[str, int]) -> Json:
    # A stopping pod waits until this leads to another pod. A single one would wait in vain.
    health = (
        f"http://{cluster_name(name, fleet.seen['settings'])}:{_health_port(ports)}/healthz"
        if fleet.replicas > 1
        else ""
    )
    return {
        "healthCheckEndpoint": health,
        "tailnetTarget": {"ip": entry["ip"], "fqdn": entry["fqdn"]},
        "ports": [
            {"protocol": _split(port)[0], "matchPort": number, "targetPort": _split(port)[1]}
            for port, number in ports.items()
        ],
    }


def _loaded_targets(host: Host, config: Json) -> dict[str, list[Any]]:
    """The addresses to which the pod forwards, for each entry that it has as it is now."""
    loaded = json_field(parse_json(host.state["echo"], dict), "services", dict)
    return {
        name: json_field(echo, "tailnetTargetIPs", list)
        for name, entry in config.items()
        if _target(echo := json_field(loaded, name, dict)) == _target(entry) and _port_map(echo) == _port_map(entry)
    }


def _target(entry: Json) -> str:
    target = json_field(entry, "tailnetTarget", dict)
    return tidy_name(json_field(target, "ip", str) or json_field(target, "fqdn", str))


def _ips(host: Host) -> list[str]:
    return host.pod["addresses"]


def _of(family: str, addresses: Iterable[str]) -> list[str]:
    return [address for address in addresses if (":" in str(address)) == (family == "IPv6")]


def _families(fleet: Fleet, entry: EgressEntry) -> list[str]:
    """The pods translate addresses, never families."""
    return [family for family in fleet.view["families"] if entry["fqdn"] or _of(family, [entry["ip"]])]


def _pod_ports(entry: EgressEntry, ports: Mapping[str, int]) -> list[Json]:
    return [
        {"name": entry["ports"][port], "protocol": _split(port)[0], "port": number} for port, number in ports.items()
    ]


def _slice(fleet: Fleet, name: str, labels: Json, family: str, hosts: list[Host], pod_ports: list[Json]) -> Json:
    return {
        "metadata": {
            "labels": labels | {SLICE_SERVICE: name, "endpointslice.kubernetes.io/managed-by": "tailscale.com"}
        },
        "addressType": family,
        "ports": [*pod_ports, {"name": HEALTH_PORT, "protocol": "TCP", "port": LOCAL_PORT}],
        "endpoints": [
            {
                "addresses": _of(family, _ips(host)),
                "conditions": {"ready": True},
                "nodeName": host.pod["node"],
                "targetRef": {"kind": "Pod", "namespace": fleet.namespace, "name": host.name, "uid": host.pod["uid"]},
            }
            for host in hosts
        ],
    }


def _service_writes(
    fleet: Fleet, name: str, labels: Json, entry: EgressEntry, ports: Mapping[str, int]
) -> list[Change]:
    families, live = _families(fleet, entry), fleet.live("Service", name)
    primary = live["spec"].get("ipFamilies", [""])[0] if live else families[0]
    if live and (primary not in families or live["spec"].get("clusterIP") == "None"):
        # Neither can be edited.
        return [delete("Service", fleet.namespace, name, live["metadata"]["uid"])]
    service_ports = [
        {"name": entry["ports"][port], "protocol": _split(port)[0], "port": _split(port)[1], "targetPort": number}
        for port, number in ports.items()
    ]
    health = {"name": HEALTH_PORT, "protocol": "TCP", "port": _health_port(ports), "targetPort": LOCAL_PORT}
    metadata = {"labels": labels | {DNS_RECORD: "true"}, "annotations": {DNS_NAME: entry["fqdn"]}}
    spec = {
        "type": "ClusterIP",
        "selector": None,
        "ipFamilyPolicy": "RequireDualStack" if len(families) > 1 else "SingleStack",
        "ipFamilies": sorted(families, key=lambda family: family != primary),
        "ports": [*service_ports, health],
    }
    return fleet.ensure("Service", name, {"metadata": metadata, "spec": spec})
