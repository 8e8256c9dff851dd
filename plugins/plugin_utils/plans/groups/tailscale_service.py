"""Obtain and give up Tailscale Services. Each lists the clusters that share it, as Tailscale's operator does."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..changes import Change, create, delete
from ..drift import ensure_config_map, thaw
from ..inputs import InvalidInputError, quote
from ..lenient import json_field, parse_json
from ..names import SERVICE_NAME, Json, Owner
from ..outcome import Notice
from ..plan import Plan, ServiceWrite
from .claims import Wish, claim_label, claim_name
from .observed import ServiceName
from .records import dump

OWNERS = "tailscale.com/owner-references"
REASON = "InvalidTailscaleService"
_COMMENT = "Managed from Kubernetes by Meshwright. Edit the resource there."


@dataclass
class Grant:
    claim: list[Change]
    services: list[ServiceWrite] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    """Empty until the Service exists."""
    notices: list[Notice] = field(default_factory=list)


def obtain(name: ServiceName, wish: Wish, owner: Owner, namespace: str) -> Grant:
    """Raises InvalidInputError if the name is another's."""
    full_name, service = f"svc:{name['hostname']}", name["service"]
    if name["holder"]:
        raise InvalidInputError(
            wish.field, f"{name['holder']} had the name {quote(name['hostname'])} first; choose another", REASON
        )
    grant = Grant(_claim_writes(name, owner, namespace))
    if name["failure"]:
        return grant
    ours = {"operatorID": name["operator_id"]} | ({"resource": wish.resource} if wish.resource else {})
    settings = {"tags": list(wish.tags), "ports": list(wish.ports)}
    if service is None:
        body = {"name": full_name, "comment": _COMMENT, **settings}
        grant.services = [ServiceWrite(tailnet=name["tailnet"], name=full_name, body=_with_owners(body, [ours]))]
        return grant
    owners = owners_of(service)
    if problem := _refusal(owners, ours):
        raise InvalidInputError(wish.field, f"the Tailscale Service {full_name} {problem}; choose another name", REASON)
    ids = [entry.get("operatorID") for entry in owners]
    listed = [ours if one == ours["operatorID"] else entry for one, entry in zip(ids, owners, strict=True)]
    listed += [] if ours["operatorID"] in ids else [ours]
    differing = {key: value for key, value in settings.items() if set(value) != set(json_field(service, key, list))}
    # Clusters that each wrote their own would never stop.
    if differing and listed[0] != ours:
        problem = f"another cluster had {full_name} first and sets its {' and '.join(differing)}; make them agree"
        grant.notices, differing = [Notice(reason=REASON, message=f"{wish.field}: {problem}")], {}
    if differing or listed != owners:
        body = _with_owners(service | differing, listed)
        grant.services = [ServiceWrite(tailnet=name["tailnet"], name=full_name, body=body)]
    grant.addresses = sorted(json_field(service, "addrs", list))
    return grant


def give_up(plan: Plan, names: Sequence[ServiceName], namespace: str) -> str:
    """Add to the plan what frees each name. Return why one must wait, if so."""
    for name in names:
        if name["failure"]:
            continue
        owners = owners_of(service := name["service"] or {})
        others = [entry for entry in owners if entry.get("operatorID") != name["operator_id"]]
        if others != owners:
            body = _with_owners(service, others) if others else None
            plan["services"].append(ServiceWrite(tailnet=name["tailnet"], name=f"svc:{name['hostname']}", body=body))
        plan["removals"] += [delete("Secret", namespace, certificate) for certificate in name["certificates"]]
        if claim := thaw(name["claim"]):
            metadata = claim["metadata"]
            plan["removals"].append(delete("ConfigMap", namespace, metadata["name"], metadata["uid"]))
    return next((name["failure"] for name in names if name["failure"]), "")


def _claim_writes(name: ServiceName, owner: Owner, namespace: str) -> list[Change]:
    claim = claim_name(name["hostname"], name["tailnet"])
    labels = owner.labels() | {SERVICE_NAME: claim_label(name["hostname"], name["tailnet"])}
    data = {"tailnet": name["tailnet"], "operatorID": name["operator_id"]}
    if live := thaw(name["claim"]):
        return ensure_config_map(namespace, claim, live, labels, data)
    # Of two that create it at once, one fails.
    return [create("ConfigMap", namespace, claim, {"metadata": {"labels": labels}, "data": data})]


def owners_of(service: Json) -> list[Json]:
    listed = parse_json(json_field(json_field(service, "annotations", dict), OWNERS, str), dict)
    return [entry for entry in json_field(listed, "ownerRefs", list) if isinstance(entry, dict)]


def _with_owners(service: Json, owners: list[Json]) -> Json:
    return service | {"annotations": json_field(service, "annotations", dict) | {OWNERS: dump({"ownerRefs": owners})}}


def _refusal(owners: list[Json], ours: Json) -> str:
    others = [entry for entry in owners if entry.get("operatorID") != ours["operatorID"]]
    if not owners:
        return "exists, and no operator made it"
    if any(entry.get("resource") for entry in others):
        return "leads to another cluster's API server"
    return "belongs to another cluster, and an API server's cannot be shared" if others and "resource" in ours else ""
