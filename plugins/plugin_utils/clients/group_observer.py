"""Read a ProxyGroup's members, and what it has made for them."""

from collections.abc import Iterable

from ..models.proxyclass import NodePort
from ..plans.claimed import group_name
from ..plans.class_options import node_port_of
from ..plans.drift import freeze
from ..plans.groups.apiserver import configured_hostname, service_hostname
from ..plans.groups.certificates import rights_name
from ..plans.groups.egress import usual_config_key
from ..plans.groups.fleet import API_SERVER, dns_suffix, impersonates, shared_config_name, shared_files
from ..plans.groups.observed import Certificate, NodePorts, ObservedGroup
from ..plans.groups.records import RECORD_FILE, read_line, read_record_text, roster_name
from ..plans.groups.static_endpoints import ADDRESSES_A_REPLICA, configured_addresses, port_range
from ..plans.kinds import MEMBER_KINDS, PROXY_KINDS
from ..plans.lenient import json_field, parse_json
from ..plans.names import (
    AUTH_PROXY_ACCOUNT,
    MANAGED,
    PROXY_GROUP,
    Json,
    is_deleting,
    labels_of,
    node_port_name,
    owner_in,
    replica_name,
)
from ..plans.summaries import certificate_digest
from .name_observer import read_names
from .survey import Survey

_KIND = PROXY_KINDS["ProxyGroup"]


def read_group(survey: Survey) -> None:
    kube, parent, seen, namespace = survey.kube, survey.parent, survey.seen, survey.namespace
    group_type, labels = parent["spec"]["type"], {MANAGED: "true", PROXY_GROUP: survey.owner.name}
    wanted = [("ConfigMap", shared_config_name(parent, seen)), ("ConfigMap", roster_name(survey.owner))]
    if group_type != "egress":
        wanted += [(kind, rights_name(survey.owner)) for kind in ("Role", "RoleBinding")]
    objects = {f"{kind}/{name}": found for kind, name in wanted if (found := kube.get(kind, namespace, name))}
    kinds = {"egress": ("ConfigMap", "Service", "EndpointSlice"), "ingress": ("ConfigMap", "Secret")}
    listed = kube.lists(kinds.get(group_type, ("Secret",)), namespace, labels)
    roster = objects.get(f"ConfigMap/{roster_name(survey.owner)}")
    records = _records(survey, listed.pop("ConfigMap", []), roster)
    secrets = listed.pop("Secret", [])
    objects |= {f"{kind}/{item['metadata']['name']}": item for kind, items in listed.items() for item in items}

    serves_api = group_type == API_SERVER
    usable = serves_api and not (
        is_deleting(parent) or seen["tailnet_problem"] or seen["settings"]["control"] == "headscale"
    )
    hostnames = [service_hostname(parent), configured_hostname(seen)] if serves_api else _sites(records.values())
    headless = kube.get("Service", namespace, _KIND.own_name(parent, seen)) if group_type == "egress" else None
    if kube.get("PodDisruptionBudget", namespace, seen["name"]):
        seen["extras"].append(["PodDisruptionBudget", seen["name"]])
    seen["references"]["group"] = ObservedGroup(
        records=records,
        awaited=[] if roster or serves_api else _awaited(survey, records, objects.get("/".join(wanted[0]))),
        objects={key: freeze(found) for key, found in objects.items()},
        families=_families([headless] if headless else listed.get("Service", [])),
        certificates=_certificates(survey, secrets, hostnames),
        names=read_names(
            survey, service_hostname(parent) if usable else "", _KIND.tailnet(parent), may_hold=serves_api
        ),
        node_ports=_node_ports(survey),
        may_impersonate=impersonates(parent) and bool(kube.get("ServiceAccount", namespace, AUTH_PROXY_ACCOUNT)),
    )


def _records(survey: Survey, config_maps: list[Json], roster: Json | None) -> dict[str, str]:
    records = {
        owner.roster_key(): config_map.get("data", {}).get(RECORD_FILE, "")
        for config_map in config_maps
        if (owner := owner_in(labels_of(config_map)))
    }
    for key, text in (roster or {}).get("data", {}).items():
        if key not in records and (line := read_line(text)):
            record = line["record"]
            member = record["kind"] in MEMBER_KINDS and survey.kube.get(
                record["kind"], record["namespace"], record["name"]
            )
            if member and not is_deleting(member) and group_name(member) == survey.parent["metadata"]["name"]:
                records[key] = ""
    return records


def _awaited(survey: Survey, records: dict[str, str], config_map: Json | None) -> list[str]:
    """With no roster, the config is that of Tailscale's operator. Writing it too soon would drop members."""
    files = [parse_json(text, dict) for text in shared_files(config_map).values()]
    served = {key for file in files for key in (*file, *json_field(file, "Services", dict))}
    if not served or is_deleting(survey.parent):
        return []
    settings, awaited = survey.seen["settings"], []
    for name, kind in MEMBER_KINDS.items():
        for member in survey.kube.items(name, "", {}):
            if kind.wanted_group(member, settings) == survey.parent["metadata"]["name"]:
                owner = kind.owner(member)
                keys = {usual_config_key(owner.namespace, owner.name), f"svc:{kind.wanted_hostname(member, settings)}"}
                record = read_record_text(records.get(owner.roster_key(), ""))
                if keys & served and not (record and record["entry"]):
                    awaited.append(f"{name} {owner.namespace}/{member['metadata']['name']}")
    return awaited


def _families(services: list[Json]) -> list[str]:
    """The group's headless Service has all that the cluster offers. If it is lost, those in use must do."""
    return list(dict.fromkeys(family for service in services for family in service["spec"].get("ipFamilies", [])))


def _sites(records: Iterable[str]) -> list[str]:
    entries = [record["entry"] for text in records if (record := read_record_text(text))]
    return [entry["hostname"] for entry in entries if entry and entry["type"] == "web"]


def _certificates(survey: Survey, secrets: list[Json], hostnames: Iterable[str]) -> dict[str, Certificate]:
    """A member that has moved here brings a Secret with the labels of its last group."""
    suffix, names = dns_suffix(survey.seen), {secret["metadata"]["name"] for secret in secrets}
    unlisted = {f"{hostname}.{suffix}" for hostname in hostnames if hostname and suffix} - names
    secrets = secrets + [found for name in unlisted if (found := survey.kube.get("Secret", survey.namespace, name))]
    return {
        secret["metadata"]["name"]: Certificate(
            uid=secret["metadata"]["uid"], labels=labels_of(secret), digest=certificate_digest(secret)
        )
        for secret in secrets
    }


def _node_ports(survey: Survey) -> NodePorts:
    kube, seen = survey.kube, survey.seen
    names = [
        name
        for name in kube.cached_names("Service", survey.namespace, survey.labels)
        if name.endswith(node_port_name(""))
    ]
    seen["extras"] += [["Service", name] for name in names]
    if is_deleting(survey.parent) or not (node_port := node_port_of(seen["proxy_class"] or {})):
        return NodePorts(assigned={}, taken=[], node_addresses=[])
    wanted = [node_port_name(replica_name(seen["name"], i)) for i in range(_KIND.replica_count(survey.parent))]
    assigned = {name: next(iter(_ports(kube.get("Service", survey.namespace, name) or {})), 0) for name in wanted}
    settled = set(assigned.values()) <= set(port_range(node_port))
    taken = [] if settled else [port for service in kube.items("Service", "", {}) for port in _ports(service)]
    return NodePorts(assigned=assigned, taken=taken, node_addresses=_node_addresses(survey, node_port))


def _ports(service: Json) -> list[int]:
    spec = service.get("spec", {})
    return list(
        filter(None, [*(port.get("nodePort") for port in spec.get("ports", [])), spec.get("healthCheckNodePort")])
    )


def _node_addresses(survey: Survey, node_port: NodePort) -> list[str]:
    """Stops at the addresses in use, which are the first unless nodes have been added."""
    in_use, found = set(configured_addresses(survey.seen)), list[str]()
    for node in survey.kube.items("Node", "", node_port.selector):
        found += [entry["address"] for entry in node["status"].get("addresses", []) if entry["type"] == "ExternalIP"]
        if len(found) >= ADDRESSES_A_REPLICA and in_use <= set(found):
            break
    return found
