"""Read a router's egresses, and what it has done for them.

Lists come from the API server's cache, which is where the waker heard of the change. A fresh one can wait 100 ms.
"""

import time
from functools import partial

from ..plans.names import Json, is_deleting, labels_of
from ..plans.netbird.access import fits_service, hold
from ..plans.netbird.egress import usable_destination
from ..plans.netbird.forwarding import ENTRIES, Member, SeenForwarding
from ..plans.netbird.names import RouterNames, is_foreign, member_key, parent_of
from ..plans.netbird.rules import read_entries
from ..plans.netbird.slices import EgressService, digest, is_intact, slice_path
from ..plans.observed import Pod
from ..plans.summaries import read_pod
from .kube import Kube
from .netbird import load_netbird_settings


def observe_forwarding(kube: Kube, router: Json) -> SeenForwarding | None:
    """None if the router must not act. The rest of its run says why."""
    names, leaving = RouterNames.of(router), is_deleting(router)
    if hold(router, load_netbird_settings()) or not fits_service(names.name):
        return None
    maps = [None if leaving else kube.get("ConfigMap", names.namespace, name) for name in names.config_maps]
    if any(is_foreign(found, router) for found in maps):
        return None
    rules, report, roster = maps
    entries = rules["data"][ENTRIES] if rules and is_intact(rules) else ""
    pods = [] if leaving else kube.cached_summaries("Pod", names.namespace, names.pod_labels, _pod)
    fenced = router["spec"].get("namespaceSelector")
    return SeenForwarding(
        now=time.time(),
        slices=dict(kube.cached_summaries("EndpointSlice", "", names.egress_labels, _slice)),
        members=[] if leaving else _members(kube, names, entries),
        services=dict(filter(None, kube.cached_summaries("Service", "", names.egress_labels, _service))),
        namespace_labels=dict(kube.cached_summaries("Namespace", "", {}, _namespace)) if fenced else {},
        pods=dict(pods),
        entries=entries,
        rules_digest=_digest_if_ours(rules, router),
        roster_digest=_digest_if_ours(roster, router),
        report_uid=report["metadata"]["uid"] if report else "",
        reports=(report or {}).get("data", {}),
    )


def _members(kube: Kube, names: RouterNames, entries: str) -> list[Member]:
    found = list(filter(None, kube.cached_summaries("NetworkEgress", "", {}, partial(_member, names))))
    # A rule is never dropped on a cache's word.
    for key in read_entries(entries).keys() - {member_key(one["namespace"], one["name"]) for one in found}:
        _, namespace, name = key.split("_")
        if (egress := kube.get("NetworkEgress", namespace, name)) and (member := _member(names, egress)):
            found.append(member)
    return found


def _member(names: RouterNames, egress: Json) -> Member | None:
    metadata = egress["metadata"]
    if RouterNames.used_by(egress) != names or not fits_service(metadata["name"]) or is_deleting(egress):
        return None
    return Member(
        namespace=metadata["namespace"],
        name=metadata["name"],
        uid=metadata["uid"],
        generation=metadata["generation"],
        created=metadata["creationTimestamp"],
        destination=usable_destination(egress),
    )


def _service(service: Json) -> tuple[str, EgressService] | None:
    metadata = service["metadata"]
    if parent_of(service) != ("NetworkEgress", metadata["namespace"], metadata["name"]) or is_deleting(service):
        return None
    summary = EgressService(uid=metadata["uid"], families=service["spec"].get("ipFamilies", []))
    return member_key(metadata["namespace"], metadata["name"]), summary


def _slice(endpoint_slice: Json) -> tuple[str, str]:
    return slice_path(endpoint_slice), digest(endpoint_slice)


def _namespace(namespace: Json) -> tuple[str, dict[str, str]]:
    return namespace["metadata"]["name"], labels_of(namespace)


def _pod(pod: Json) -> tuple[str, Pod]:
    return pod["metadata"]["name"], read_pod(pod)


def _digest_if_ours(config_map: Json | None, router: Json) -> str:
    """One that an earlier router of this name left is written again, before the garbage collector takes it."""
    if config_map is None or config_map["metadata"]["ownerReferences"][0]["uid"] != router["metadata"]["uid"]:
        return ""
    return digest(config_map) if is_intact(config_map) else ""
