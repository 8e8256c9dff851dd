"""Read what only one kind of proxy depends on."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import ip_address

from ..plans.forwarding import is_headless
from ..plans.ingress_paths import backend_names
from ..plans.inputs import is_object_name
from ..plans.kinds import PROXY_KINDS
from ..plans.names import (
    MANAGED,
    PROXY_GROUP,
    RELAY_REPLICA,
    SECRET_TYPE,
    SLICE_SERVICE,
    Json,
    is_deleting,
    labels_of,
    replica_name,
)
from ..plans.observed import Backend, HeadlessPods, LoadBalancer
from ..plans.recorder import account_name, upstream_labels
from ..plans.summaries import read_headless_pods
from .group_observer import read_group
from .kube import Kube
from .survey import Survey


def _read_backends(survey: Survey) -> None:
    namespace = survey.parent["metadata"]["namespace"]
    services = [survey.kube.get("Service", namespace, name) for name in sorted(backend_names(survey.parent))]
    survey.seen["references"]["backends"] = {
        service["metadata"]["name"]: _backend(survey.kube, service) for service in services if service
    }


def _backend(kube: Kube, service: Json) -> Backend:
    spec = service["spec"]
    ports, pod_ports = spec.get("ports", []), {}
    if is_headless(service) and any(isinstance(port.get("targetPort"), str) for port in ports):
        pod_ports = _headless_pods(kube, service)["ports"]
    external_name = spec["externalName"] if spec["type"] == "ExternalName" else ""
    return Backend(cluster_ip=spec.get("clusterIP", ""), external_name=external_name, ports=ports, pod_ports=pod_ports)


def _read_headless(survey: Survey) -> None:
    if is_headless(survey.parent):
        survey.seen["references"]["headless"] = _headless_pods(survey.kube, survey.parent)


def _headless_pods(kube: Kube, service: Json) -> HeadlessPods:
    metadata = service["metadata"]
    return read_headless_pods(
        list(kube.items("EndpointSlice", metadata["namespace"], {SLICE_SERVICE: metadata["name"]}))
    )


def _read_load_balancers(survey: Survey) -> None:
    services = {
        service["metadata"]["name"]: service
        for service in survey.kube.items("Service", survey.namespace, survey.labels)
        if RELAY_REPLICA in labels_of(service) and not is_deleting(service)
    }
    survey.seen["extras"] += [["Service", name] for name in services]
    count = 0 if is_deleting(survey.parent) else PROXY_KINDS["PeerRelay"].replica_count(survey.parent)
    names = [replica_name(survey.seen["name"], ordinal) for ordinal in range(count)]
    survey.seen["references"]["load_balancers"] = [_load_balancer(services.get(name, {})) for name in names]


def _load_balancer(service: Json) -> LoadBalancer:
    entries = service.get("status", {}).get("loadBalancer", {}).get("ingress", [])
    addresses = {entry["ip"] for entry in entries if "ip" in entry}
    names = [] if addresses else [entry["hostname"] for entry in entries if "hostname" in entry]
    try:
        addresses |= {str(found[4][0]) for name in names for found in socket.getaddrinfo(name, None, socket.AF_INET)}
    except (OSError, UnicodeError):
        return LoadBalancer(addresses=None, by_name=True)
    return LoadBalancer(addresses=sorted(str(ip_address(address)) for address in addresses), by_name=bool(names))


def _read_recorder(survey: Survey) -> None:
    kube, parent, seen = survey.kube, survey.parent, survey.seen
    accounts = kube.items("ServiceAccount", survey.namespace, survey.labels)
    ours, wanted = [account["metadata"]["name"] for account in accounts], account_name(parent)
    seen["extras"] += [["ServiceAccount", name] for name in ours]
    other = (
        kube.get("ServiceAccount", survey.namespace, wanted) if wanted not in ours and is_object_name(wanted) else None
    )
    inherited = upstream_labels(parent)
    seen["references"]["account_taken"] = other is not None and not inherited.items() <= labels_of(other).items()
    _add_leftovers(survey, ("RoleBinding", "Role"), inherited)
    secrets = kube.cached_names("Secret", survey.namespace, inherited)
    seen["leftovers"] += [["Secret", name] for name in secrets if name.startswith(f"{seen['name']}-auth-")]


def _read_relay_leftovers(survey: Survey) -> None:
    _add_leftovers(survey, ("Secret",), survey.labels | {SECRET_TYPE: "config"})


def _read_group_leftovers(survey: Survey) -> None:
    """Those rights let the pods list every Secret."""
    if _add_leftovers(survey, ("ServiceAccount", "RoleBinding", "Role"), survey.labels):
        _add_leftovers(survey, ("RoleBinding", "Role"), {MANAGED: "true", PROXY_GROUP: survey.owner.name})


def _add_leftovers(survey: Survey, kinds: Sequence[str], labels: dict[str, str]) -> bool:
    """Each goes before those that were added earlier, and the last kind goes last: without it, there are no others."""

    def found(kind: str) -> list[list[str]]:
        names = survey.kube.cached_names(kind, survey.namespace, labels)
        return [[kind, name] for name in names if not name.startswith(survey.owner.child_name())]

    if last := found(kinds[-1]):
        survey.seen["leftovers"][:0] = [*(one for kind in kinds[:-1] for one in found(kind)), *last]
    return bool(last)


READERS: dict[str, list[Callable[[Survey], None]]] = {
    "Ingress": [_read_backends],
    "PeerRelay": [_read_load_balancers, _read_relay_leftovers],
    "ProxyGroup": [read_group, _read_group_leftovers],
    "Recorder": [_read_recorder],
    "Service": [_read_headless],
}
