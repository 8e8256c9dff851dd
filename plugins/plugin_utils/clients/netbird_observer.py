"""Read what the plan of a NetBird kind depends on."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from ..plans.inputs import is_object_name
from ..plans.names import Json, is_deleting, labels_of, without_managers
from ..plans.netbird.access import hold, router_obstacle
from ..plans.netbird.egress import SeenEgress
from ..plans.netbird.group import GROUPS, GroupIds, SeenGroup, is_outranked
from ..plans.netbird.kinds import Observed
from ..plans.netbird.names import (
    RouterNames,
    is_foreign,
    key_of,
    marker_name,
    member_key,
    ready_condition,
    secret_name,
    status_of,
)
from ..plans.netbird.plan import Seen
from ..plans.netbird.resource import SeenResource, record_name, records_path, resources_path, service_name
from ..plans.netbird.router import NETWORKS, Dependency, SeenRouter, child_names, network_description, routers_path
from ..plans.netbird.setupkey import KEYS, SeenSetupKey, is_marked, read_secret
from ..plans.summaries import is_rolled_out, read_pod
from .control_http import ControlCall
from .errors import CallError
from .kube import Kube
from .netbird import NetBird, load_netbird_settings


@dataclass(frozen=True)
class Survey:
    """A deleted namespace loses the operator's Role early, so a parent that is leaving reads nothing that needs it."""

    kube: Kube
    api: NetBird
    parent: Json
    base: Seen

    def local(self, kind: str, name: str) -> Json | None:
        return self.kube.get(kind, self.parent["metadata"]["namespace"], name) if is_object_name(name) else None

    def router(self) -> Json | None:
        names = RouterNames.used_by(self.parent)
        return self.kube.get(*names.key) if all(map(is_object_name, names)) else None

    def recorded(self, noun: str, path: list[str], field: str) -> Json | None:
        return self.api.get(noun, path, status_of(self.parent, field))

    def group_named(self, name: str) -> Json | None:
        return _first(self.api.items("group", GROUPS, name=name), "name", name)

    def zone_of(self, router: Json) -> Json | None:
        return _first(self.api.items("zone", ["dns", "zones"]), "name", router["spec"]["dnsZoneRef"]["name"].strip())

    def group_ids(self, field: str) -> GroupIds:
        references = [] if is_deleting(self.parent) else self.parent["spec"].get(field, [])
        ids = [self._group_id(reference) for reference in references]
        missing = [reference for reference, found in zip(references, ids, strict=True) if not found]
        return GroupIds(ids=sorted(set(filter(None, ids))), missing=missing)

    def _group_id(self, reference: Json) -> str:
        if "localRef" in reference:
            return status_of(self.local("Group", reference["localRef"].get("name", "")), "groupID")
        by_id = "id" in reference
        group = self.api.get("group", GROUPS, reference["id"].strip()) if by_id else self.group_named(reference["name"])
        return group["id"] if group else ""


def observe_netbird(kube: Kube, known: Json, calls: list[ControlCall]) -> Observed:
    parent, settings = kube.get(*key_of(known)), load_netbird_settings()
    if parent is None or parent["metadata"]["uid"] != known["metadata"]["uid"]:
        raise CallError(f"The {known['kind']} is gone.", "conflict")
    parent = without_managers(parent)
    if reason := hold(parent, settings):
        return Observed(parent=parent, hold=reason, seen=None)
    survey = Survey(kube, NetBird(settings, calls), parent, Seen(now=time.time(), settings=settings))
    return Observed(parent=parent, hold=None, seen=_READERS[parent["kind"]](survey))


def _read_group(survey: Survey) -> SeenGroup:
    group, name = survey.parent, survey.parent["spec"]["name"]
    remote = survey.recorded("group", GROUPS, "groupID") or survey.group_named(marker_name(group))
    needs_name = not is_deleting(group) and (remote is None or remote["name"] != name)
    taken = needs_name and (bool(survey.group_named(name)) or is_outranked(group, survey.kube.items("Group", "", {})))
    return SeenGroup(**survey.base, remote=remote, name_taken=taken)


def _read_setup_key(survey: Survey) -> SeenSetupKey:
    parent = survey.parent
    stored = None if is_deleting(parent) else survey.local("Secret", secret_name(parent["metadata"]["name"]))
    remotes, marker = survey.api.items("setup-key", KEYS), survey.group_named(marker_name(parent))
    secret = read_secret(parent, stored, remotes) if stored else None
    named = (status_of(parent, "setupKeyID"), secret and not secret["foreign"] and secret["key_id"])
    keys = [key for key in remotes if key["id"] in named or is_marked(key, marker)]
    shown = [{field: key.get(field) for field in ("id", "state", "expires", "auto_groups")} for key in keys]
    return SeenSetupKey(**survey.base, secret=secret, keys=shown, marker=marker, groups=survey.group_ids("autoGroups"))


def _read_router(survey: Survey) -> SeenRouter:
    router, names, leaving = survey.parent, RouterNames.of(survey.parent), is_deleting(survey.parent)
    network = survey.recorded("network", NETWORKS, "networkID") or _first(
        survey.api.items("network", NETWORKS), "description", network_description(router)
    )
    wanted = [*child_names(names).items(), *(("ConfigMap", name) for name in names.config_maps)]
    found = [] if leaving else [child for kind, name in wanted if (child := survey.local(kind, name))]
    children = {child["kind"]: child for child in found}
    pods = [] if leaving else survey.kube.cached_summaries("Pod", names.namespace, names.pod_labels, read_pod)
    return SeenRouter(
        **survey.base,
        has_zone=not leaving and bool(survey.zone_of(router)),
        network=network,
        routing_peers=survey.api.items("router", routers_path(network["id"])) if network else [],
        group=_dependency(children.get("Group"), "groupID"),
        setup_key=_dependency(children.get("SetupKey"), "setupKeyID"),
        children={kind: child["metadata"]["uid"] for kind, child in children.items()},
        foreign=[[child["kind"], child["metadata"]["name"]] for child in found if is_foreign(child, router)],
        rolled_out=is_rolled_out(children.get("Deployment")),
        pod_obstacle=next(filter(None, (pod["obstacle"] for pod in pods)), ""),
    )


def _dependency(child: Json | None, field: str) -> Dependency:
    return Dependency(id=status_of(child, field), message=ready_condition(child).get("message", ""))


def _read_resource(survey: Survey) -> SeenResource:
    resource, router, api = survey.parent, survey.router(), survey.api
    network_id = status_of(router, "networkID") or status_of(resource, "networkID")
    path, remote = resources_path(network_id), None
    if network_id:
        remote = survey.recorded("resource", path, "resourceID") or _first(
            api.items("resource", path), "name", resource["metadata"]["uid"]
        )
    zone, zone_id = survey.zone_of(router) if router else None, status_of(resource, "dnsZoneID")
    record = survey.recorded("record", records_path(zone_id), "dnsRecordID") if zone_id else None
    namesakes = []
    if zone and not (record and (zone_id, record["name"]) == (zone["id"], record_name(resource, zone))):
        records = api.items("record", records_path(zone["id"]))
        namesakes = [other for other in records if other["name"] == record_name(resource, zone)]
    service = survey.local("Service", service_name(resource))
    fenced = router and router["spec"].get("namespaceSelector")
    namespace = survey.kube.get("Namespace", "", resource["metadata"]["namespace"]) if fenced else None
    return SeenResource(
        **survey.base,
        router=router and without_managers(router),
        namespace_labels=labels_of(namespace) if namespace else {},
        service=service and service["spec"],
        groups=survey.group_ids("groups"),
        network_id=network_id,
        remote=remote,
        zone=zone and {field: zone[field] for field in ("id", "name", "domain")},
        record=record,
        namesakes=namesakes,
    )


def _read_egress(survey: Survey) -> SeenEgress:
    metadata, names, router = survey.parent["metadata"], RouterNames.used_by(survey.parent), survey.router()
    service = survey.local("Service", metadata["name"])
    has_verdict = service and not router_obstacle(names, router, survey.base["settings"])
    roster = survey.kube.get("ConfigMap", names.namespace, names.roster) if has_verdict else None
    ours = roster if router and not is_foreign(roster, router) else None
    return SeenEgress(
        **survey.base,
        router=router and without_managers(router),
        service=service and without_managers(service),
        verdict=(ours or {}).get("data", {}).get(member_key(metadata["namespace"], metadata["name"]), ""),
    )


def _first(remotes: list[Json], field: str, value: str) -> Json | None:
    return next((remote for remote in remotes if remote.get(field) == value), None)


_READERS: dict[str, Callable[[Survey], Seen]] = {
    "Group": _read_group,
    "NetworkEgress": _read_egress,
    "NetworkResource": _read_resource,
    "NetworkRouter": _read_router,
    "SetupKey": _read_setup_key,
}
