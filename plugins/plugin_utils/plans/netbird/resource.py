"""A NetworkResource: a Service's address in a router's network, and a DNS record for it."""

from ..inputs import quote
from ..names import Json, is_deleting
from ..outcome import Outcome, done, gone, stalled, waiting
from .access import admits, not_admitted, router_obstacle, selector_of
from .group import GroupIds, missing_group
from .names import RouterNames, ready_condition, status_of
from .plan import (
    DEPENDENCY,
    DRIFT_CHECK,
    LOOK_AGAIN,
    NAME_TAKEN,
    Call,
    Plan,
    Seen,
    converge,
    id_of,
    missing_zone,
    plan,
    remove,
    update,
)

_TTL = 300


class SeenResource(Seen):
    router: Json | None
    namespace_labels: dict[str, str]
    service: Json | None
    """Its spec."""
    groups: GroupIds
    network_id: str
    remote: Json | None
    zone: Json | None
    record: Json | None
    """The one that the status names."""
    namesakes: list[Json]
    """The zone's records of the wanted name, unless `record` is one of them."""


def resources_path(network_id: str) -> list[str]:
    return ["networks", network_id, "resources"]


def records_path(zone_id: str) -> list[str]:
    return ["dns", "zones", zone_id, "records"]


def service_name(resource: Json) -> str:
    return str(resource["spec"]["serviceRef"].get("name", "")).strip()


def record_name(resource: Json, zone: Json) -> str:
    """NetBird's operator uses the zone's name, but NetBird takes only records inside the zone's domain."""
    name, domain = zone["name"].lower(), zone["domain"].lower()
    suffix = name if name.endswith(f".{domain}") else domain
    return f"{service_name(resource)}.{resource['metadata']['namespace']}.{suffix}"


def resource_plan(resource: Json, seen: SeenResource) -> Plan:
    remote, path = _as_request(seen["remote"]), resources_path(seen["network_id"])
    if is_deleting(resource):
        return plan(gone(), _remove_record(resource, seen) + remove("resource", path, remote))
    if obstacle := _obstacle(resource, seen):
        return _withdraw(resource, seen, obstacle)
    assert seen["router"] is not None and seen["service"] is not None
    if not status_of(seen["router"], "networkID"):
        cause = ready_condition(seen["router"]).get("message", "")
        return plan(waiting(f"{RouterNames.used_by(resource)} has no network yet. {cause}".strip()))
    if obstacle := missing_group("spec.groups", seen["groups"]):
        return plan(obstacle)
    address = seen["service"]["clusterIP"]
    body = {
        "name": resource["metadata"]["uid"],
        "description": f"{service_name(resource)}/{resource['metadata']['namespace']}",
        "address": address,
        "enabled": True,
        "groups": seen["groups"]["ids"],
    }
    naming = _record_plan(resource, seen, address)
    calls = converge("resource", path, remote, body, "resourceID") + naming["calls"]
    status = naming["status"] | {"networkID": seen["network_id"], "resourceID": id_of(remote)}
    return plan(naming["outcome"], calls, status)


def _obstacle(resource: Json, seen: SeenResource) -> Outcome | None:
    names, service, name = RouterNames.used_by(resource), seen["service"], quote(service_name(resource))
    if obstacle := router_obstacle(names, seen["router"], seen["settings"]):
        return obstacle
    if seen["router"] and not admits(selector_of(seen["router"]), seen["namespace_labels"]):
        return not_admitted(names, resource["metadata"]["namespace"])
    if service is None:
        return stalled(f"spec.serviceRef: there is no Service {name} in this namespace; create it", reason=DEPENDENCY)
    if service["type"] != "ClusterIP" or service["clusterIP"] == "None":
        problem = f"spec.serviceRef: Service {name} must be of type ClusterIP, and not headless"
        return stalled(problem, reason=DEPENDENCY)
    return None


def _withdraw(resource: Json, seen: SeenResource, outcome: Outcome) -> Plan:
    """The address may pass to another Service. The resource is only disabled, so that policies keep their target."""
    calls, remote = _remove_record(resource, seen), _as_request(seen["remote"])
    if remote and remote["enabled"]:
        body = {key: value for key, value in remote.items() if key != "id"} | {"enabled": False}
        calls.append(update("resource", resources_path(seen["network_id"]), remote, body))
    return plan(outcome, calls, {"resourceID": id_of(remote), "dnsZoneID": None, "dnsRecordID": None})


def _record_plan(resource: Json, seen: SeenResource, address: str) -> Plan:
    zone, record, calls = seen["zone"], seen["record"], []
    if zone is None:
        return plan(missing_zone((seen["router"] or {})["spec"]["dnsZoneRef"]["name"]))
    if record and status_of(resource, "dnsZoneID") != zone["id"]:
        record, calls = None, _remove_record(resource, seen)
    name = record_name(resource, zone)
    if twin := _namesake_for(address, seen):
        calls += remove("record", records_path(zone["id"]), record)
        record = twin
    elif seen["namesakes"] and not record:
        message = f"The DNS zone already has a record {name} that leads elsewhere. Delete it in NetBird."
        return plan(stalled(message, LOOK_AGAIN, NAME_TAKEN), calls, {"dnsZoneID": None, "dnsRecordID": None})
    body = {"name": name, "type": "AAAA" if ":" in address else "A", "content": address, "ttl": _TTL}
    calls += converge("record", records_path(zone["id"]), record, body, "dnsRecordID")
    outcome = done(f"Peers that a NetBird policy allows reach the Service as {name}.", DRIFT_CHECK)
    return plan(outcome, calls, {"dnsZoneID": zone["id"], "dnsRecordID": id_of(record)})


def _remove_record(resource: Json, seen: SeenResource) -> list[Call]:
    if seen["record"]:
        return remove("record", records_path(status_of(resource, "dnsZoneID")), seen["record"])
    # A run may have ended between creating the record and noting its ID.
    remote = _as_request(seen["remote"])
    if seen["zone"] and remote and remote["enabled"]:
        return remove("record", records_path(seen["zone"]["id"]), _namesake_for(remote["address"], seen))
    return []


def _namesake_for(address: str, seen: SeenResource) -> Json | None:
    return next((record for record in seen["namesakes"] if record["content"] == address), None)


def _as_request(remote: Json | None) -> Json | None:
    """NetBird answers with whole groups, and with a host's address as a prefix."""
    if remote is None:
        return None
    return {key: remote.get(key) for key in ("id", "name", "description", "enabled")} | {
        "address": remote["address"].removesuffix("/128" if ":" in remote["address"] else "/32"),
        "groups": sorted(group["id"] for group in remote.get("groups") or []),
    }
