"""Read a router's egresses, and what it has done for them.

Lists come from the API server's cache, which is where the waker heard of the change. A fresh one can wait 100 ms.
"""

import time

from ..plans.claimed import may_be_set
from ..plans.names import PAUSED, Json, is_deleting, labels_of
from ..plans.netbird.access import fits_service, hold
from ..plans.netbird.forwarding import ENTRIES, Member, SeenForwarding
from ..plans.netbird.names import RouterNames, is_foreign, key_of, member_key, parent_of
from ..plans.netbird.rules import read_entries
from ..plans.netbird.slices import EgressService, RouterPod, digest, is_intact
from ..plans.observed import read_pod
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
    pods = [] if leaving else kube.cached_items("Pod", names.namespace, names.pod_labels)
    namespaces = kube.cached_items("Namespace", "", {}) if router["spec"].get("namespaceSelector") else []
    slices = kube.cached_items("EndpointSlice", "", names.egress_labels)
    return SeenForwarding(
        now=time.time(),
        slices={"{namespace}/{name}".format_map(one["metadata"]): digest(one) for one in slices},
        members=[] if leaving else _members(kube, names, entries),
        namespace_labels={namespace["metadata"]["name"]: labels_of(namespace) for namespace in namespaces},
        pods={pod["metadata"]["name"]: _router_pod(pod) for pod in pods},
        entries=entries,
        rules_digest=_digest_if_ours(rules, router),
        roster_digest=_digest_if_ours(roster, router),
        report_uid=report["metadata"]["uid"] if report else "",
        reports=(report or {}).get("data", {}),
    )


def _members(kube: Kube, names: RouterNames, entries: str) -> list[Member]:
    services = {
        owner: EgressService(uid=service["metadata"]["uid"], families=service["spec"].get("ipFamilies", []))
        for service in kube.cached_items("Service", "", names.egress_labels)
        if (owner := parent_of(service)) and owner.name == service["metadata"]["name"] and not is_deleting(service)
    }
    egresses = {member_key(*key_of(egress)[1:]): egress for egress in kube.cached_items("NetworkEgress", "", {})}
    # A rule is never dropped on a cache's word.
    for key in read_entries(entries).keys() - egresses.keys():
        _, namespace, name = key.split("_")
        if egress := kube.get("NetworkEgress", namespace, name):
            egresses[key] = egress
    return [
        Member(
            namespace=egress["metadata"]["namespace"],
            name=egress["metadata"]["name"],
            uid=egress["metadata"]["uid"],
            generation=egress["metadata"]["generation"],
            spec=None if may_be_set(egress, PAUSED) else egress["spec"],
            service=services.get(key_of(egress)),
        )
        for _, egress in sorted(egresses.items(), key=lambda item: (item[1]["metadata"]["creationTimestamp"], item[0]))
        if RouterNames.used_by(egress) == names and fits_service(egress["metadata"]["name"]) and not is_deleting(egress)
    ]


def _router_pod(pod: Json) -> RouterPod:
    addresses = [entry["ip"] for entry in pod.get("status", {}).get("podIPs", [])]
    return RouterPod(**read_pod(pod), addresses=addresses, node=pod["spec"].get("nodeName", ""))


def _digest_if_ours(config_map: Json | None, router: Json) -> str:
    """One that an earlier router of this name left is written again, before the garbage collector takes it."""
    if config_map is None or config_map["metadata"]["ownerReferences"][0]["uid"] != router["metadata"]["uid"]:
        return ""
    return digest(config_map) if is_intact(config_map) else ""
