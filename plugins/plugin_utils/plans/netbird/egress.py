"""A NetworkEgress: its Service, and what its router says of it."""

import json
from ipaddress import ip_address
from typing import TypedDict

from ...models.netbird import NetworkEgressSpec
from .. import changes
from ..changes import Change
from ..claimed import may_be_set
from ..inputs import InvalidInputError, is_object_name, quote
from ..names import PAUSED, Json, is_deleting, labels_of
from ..outcome import Outcome, gone, waiting
from . import haproxy
from .access import fits_service, router_obstacle
from .names import RouterNames, child_metadata, is_foreign, is_ready, ready_condition
from .plan import Plan, Seen, plan, taken

_LONGEST_NAME = 253
_LONGEST_NAME_PART = 63


class SeenEgress(Seen):
    router: Json | None
    service: Json | None
    verdict: str
    """Its entry in the router's roster."""


class Destination(TypedDict):
    host: str
    ports: dict[str, int]


def destination(written: Json) -> Destination:
    """Takes the spec. Raises InvalidInputError."""
    spec = NetworkEgressSpec.model_validate(written)
    ports = {port.name: port.port for port in spec.ports}
    # The CRD refuses these too, but only when an object is written.
    if len(set(ports.values())) != len(spec.ports):
        raise InvalidInputError("spec.ports", "a number or a name is listed twice; list each once")
    if spec.target.fqdn:
        host = spec.target.fqdn.hostname.lower()
        if len(host) > _LONGEST_NAME or len(host.rpartition(".")[2]) > _LONGEST_NAME_PART:
            raise InvalidInputError("spec.target.fqdn.hostname", f"{quote(host)} is too long for DNS; correct it")
        return Destination(host=host, ports=ports)
    assert spec.target.ip is not None
    host = str(ip_address(spec.target.ip.address))
    if haproxy.is_forbidden(host):
        problem = f"{host} is a loopback, link-local or other local address; name a host on the NetBird network"
        raise InvalidInputError("spec.target.ip.address", problem, "ForbiddenTarget")
    return Destination(host=host, ports=ports)


def usable_destination(egress: Json) -> Destination | None:
    """None if the egress is paused or has a bad edit. Its own run says which."""
    try:
        return None if may_be_set(egress, PAUSED) else destination(egress["spec"])
    except InvalidInputError:
        return None


def write_verdict(uid: str, generation: int, outcome: Outcome) -> str:
    return json.dumps([uid, generation, outcome["result"], outcome["reason"], outcome["message"]])


def read_verdict(text: str) -> tuple[str, int, Outcome]:
    uid, generation, result, reason, message = json.loads(text)
    return uid, generation, Outcome(result=result, reason=reason, message=message, retry_in=None)


def egress_plan(egress: Json, seen: SeenEgress) -> Plan:
    if is_deleting(egress):
        return plan(gone())
    ports = destination(egress["spec"])["ports"]
    if is_foreign(seen["service"], egress):
        return plan(taken("Service", egress["metadata"]["name"], egress))
    return plan(_outcome(egress, seen), writes=_service_writes(egress, ports, seen["service"]))


def _service_writes(egress: Json, ports: dict[str, int], service: Json | None) -> list[Change]:
    """Never an apply, which would take over a Service that someone created a moment ago."""
    metadata = child_metadata(egress)
    metadata["labels"] |= RouterNames.used_by(egress).egress_labels if _has_label_safe_router(egress) else {}
    target = ("Service", metadata["namespace"], egress["metadata"]["name"])
    listed = [{"name": name, "protocol": "TCP", "port": port, "targetPort": port} for name, port in ports.items()]
    if service is None:
        return [changes.create(*target, {"metadata": metadata, "spec": {"ports": listed}})]
    live = service["spec"]
    in_order = (
        metadata["labels"].items() <= labels_of(service).items()
        and service["metadata"]["ownerReferences"][0]["uid"] == egress["metadata"]["uid"]
        and (live["type"], live.get("selector"), live.get("ports")) == ("ClusterIP", None, listed)
    )
    body = {"metadata": metadata, "spec": {"type": "ClusterIP", "selector": None, "ports": listed}}
    return [] if in_order else [changes.patch(*target, service["metadata"]["uid"], body)]


def _has_label_safe_router(egress: Json) -> bool:
    """A reference that no router could match must end in "there is no NetworkRouter", not in a refused label."""
    return all(is_object_name(part) and fits_service(part) for part in RouterNames.used_by(egress))


def _outcome(egress: Json, seen: SeenEgress) -> Outcome:
    names, router, metadata = RouterNames.used_by(egress), seen["router"], egress["metadata"]
    if obstacle := router_obstacle(names, router, seen["settings"]):
        return obstacle
    if seen["verdict"] and seen["service"]:
        uid, generation, outcome = read_verdict(seen["verdict"])
        if (uid, generation) == (metadata["uid"], metadata["generation"]):
            return outcome
    cause = "" if is_ready(router) else ready_condition(router).get("message", "")
    return waiting(f"No ready pod of {names} has the rule yet. {cause}".strip())
