"""The nameserver that answers for tailnet names inside the cluster. Its records are computed whole, here alone."""

import json
from ipaddress import ip_address
from typing import TypedDict

from ..models.dnsconfig import DNSConfigSpec
from .changes import Change, delete, patch_unchanged, refresh_volumes
from .corefile import with_block, without_block
from .inputs import InvalidInputError, check_labels, quote
from .intent import UNPRIVILEGED_CONTAINER, UNPRIVILEGED_POD
from .names import Json, Owner, is_deleting, shorten
from .observed import Pod
from .outcome import Outcome, Wording, done, gone, refused, stalled, waiting
from .settings import Settings
from .tailscaled import content_hash

NAMESERVER = "nameserver"
RECORDS = "dnsrecords"
WORDING = Wording(
    "NameserverReady",
    {
        "done": "NameserverCreated",
        "waiting": "NameserverCreating",
        "stalled": "NameserverCreationFailed",
        "failed": "NameserverCreationFailed",
    },
)
_IMAGE_REPO, _IMAGE_TAG = "tailscale/k8s-nameserver", "stable"
# The program answers for no other zone.
_ZONE = ".ts.net"


class Record(TypedDict):
    name: str
    addresses: list[str]


class ObservedDns(TypedDict):
    now: float
    settings: Settings
    oldest: str
    service_ip: str
    rolled_out: bool
    pods: dict[str, Pod]
    records: list[Record]
    corefile: Json | None
    """CoreDNS's ConfigMap."""


class DnsPlan(TypedDict):
    nameserver: Json | None
    writes: list[Change]
    outcome: Outcome
    status: Json


def dnsconfig_plan(config: Json, seen: ObservedDns) -> DnsPlan:
    if config["metadata"]["name"] != seen["oldest"]:
        message = f"A cluster has one nameserver, and DNSConfig {quote(seen['oldest'])} is older; delete one of them."
        outcome = gone() if is_deleting(config) else stalled(message, reason="MultipleDNSConfigsPresent")
        return DnsPlan(nameserver=None, writes=[], outcome=outcome, status={"nameserver": None})
    if is_deleting(config):
        children = [(kind, NAMESERVER) for kind in ("Deployment", "Service", "ServiceAccount")] + [
            ("ConfigMap", RECORDS)
        ]
        removals = [delete(kind, seen["settings"]["namespace"], name) for kind, name in children]
        return DnsPlan(nameserver=None, writes=_corefile_writes(seen, "") + removals, outcome=gone(), status={})
    try:
        return _keep_up(config, seen)
    except InvalidInputError as error:
        return DnsPlan(nameserver=None, writes=[], outcome=refused(error), status={})


def _keep_up(config: Json, seen: ObservedDns) -> DnsPlan:
    spec, namespace = DNSConfigSpec.model_validate(config["spec"]), seen["settings"]["namespace"]
    records = _records_file(seen["records"])
    values, wanted = _nameserver(config, spec, seen) | {"records": records}, content_hash(records)
    writes = [
        refresh_volumes(namespace, name, pod["uid"], wanted, seen["now"])
        for name, pod in seen["pods"].items()
        if pod["config_hash"] != wanted and not pod["terminating"]
    ]
    obstacle = next((pod["obstacle"] for pod in seen["pods"].values() if pod["obstacle"]), "")
    if seen["rolled_out"] and seen["service_ip"]:
        outcome = done(f"The nameserver answers at {seen['service_ip']}.")
    else:
        cause = f"cannot run ({obstacle})" if obstacle else "is not running yet"
        outcome = waiting(f"The nameserver {cause}. See: kubectl -n {namespace} describe deployment {NAMESERVER}")
    # The records must stay current even when CoreDNS's config cannot be edited.
    try:
        managed = spec.core_dns is not None and spec.core_dns.manage
        if managed:
            _require_corefile(seen)
        writes += _corefile_writes(seen, seen["service_ip"] if managed else "")
    except InvalidInputError as error:
        outcome = refused(error)
    status = {"nameserver": {"ip": seen["service_ip"]} if seen["service_ip"] else None}
    return DnsPlan(nameserver=values, writes=writes, outcome=outcome, status=status)


def _nameserver(config: Json, spec: DNSConfigSpec, seen: ObservedDns) -> Json:
    nameserver, settings = spec.nameserver, seen["settings"]
    repo = (nameserver.image and nameserver.image.repo) or _IMAGE_REPO
    tag = (nameserver.image and nameserver.image.tag) or _IMAGE_TAG
    image = f"{repo.strip()}:{tag.strip()}"
    if len(image.split()) != 1:
        raise InvalidInputError("spec.nameserver.image", f"{quote(image)} is not an image name; remove the spaces")
    pod = nameserver.pod.model_dump(by_alias=True) if nameserver.pod else {}
    check_labels("spec.nameserver.pod.nodeSelector", pod.get("nodeSelector", {}))
    defaults = {"imagePullSecrets": [{"name": name} for name in settings["pull_secrets"]]}
    return {
        "namespace": settings["namespace"],
        "labels": Owner(NAMESERVER, settings["namespace"], shorten(config["metadata"]["name"])).labels(),
        "replicas": nameserver.replicas,
        "image": image,
        "cluster_ip": _cluster_ip((nameserver.service and nameserver.service.cluster_ip) or "", seen),
        "pod_fields": {"securityContext": UNPRIVILEGED_POD}
        | {key: value for key, value in [*defaults.items(), *pod.items()] if value},
        "security_context": UNPRIVILEGED_CONTAINER | {"readOnlyRootFilesystem": True},
    }


def _cluster_ip(text: str, seen: ObservedDns) -> str:
    field = "spec.nameserver.service.clusterIP"
    try:
        address = str(ip_address(text.strip())) if text.strip() else ""
    except ValueError:
        raise InvalidInputError(field, f"{quote(text)} is not an IP address; write one like 10.96.0.53") from None
    if address and seen["service_ip"] not in ("", address):
        remedy = f"kubectl -n {seen['settings']['namespace']} delete service {NAMESERVER}"
        raise InvalidInputError(field, f"a Service cannot move from {seen['service_ip']}; to move it, run: {remedy}")
    return address


def _records_file(records: list[Record]) -> str:
    families: dict[str, dict[str, list[str]]] = {"ip4": {}, "ip6": {}}
    pairs = {(record["name"], address) for record in records for address in record["addresses"]}
    for name, address in sorted(pairs):
        if name.endswith(_ZONE):
            families["ip6" if ":" in address else "ip4"].setdefault(name, []).append(address)
    return json.dumps({"version": "v1alpha1", **families}, separators=(",", ":"))


def _require_corefile(seen: ObservedDns) -> None:
    field, name = "spec.coreDNS.manage", seen["settings"]["corefile"]
    if not name:
        raise InvalidInputError(field, "the operator may not edit CoreDNS's config; set the Helm value coreDNS.manage")
    if "Corefile" not in (seen["corefile"] or {}).get("data", {}):
        raise InvalidInputError(field, f"ConfigMap {name} has no Corefile; correct the Helm values under coreDNS")


def _corefile_writes(seen: ObservedDns, nameserver_ip: str) -> list[Change]:
    config_map = seen["corefile"] or {}
    current = config_map.get("data", {}).get("Corefile", "")
    wanted = with_block(current, nameserver_ip) if nameserver_ip else without_block(current)
    return [] if wanted == current else [patch_unchanged(config_map, {"data": {"Corefile": wanted}})]
