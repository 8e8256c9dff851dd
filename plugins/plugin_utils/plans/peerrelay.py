"""PeerRelays: devices that relay for peers which cannot reach each other, each behind a UDP load balancer."""

from collections.abc import Sequence

from ..models.peerrelay import PeerRelaySpec
from .class_options import ClassOptions
from .containerboot import LOCAL_PORT
from .inputs import check_annotations
from .intent import Intent
from .kind import ProxyKind, numbered_hostnames
from .names import Json, replica_name
from .observed import Device, Observed
from .outcome import Wording, waiting
from .tailscaled import WIREGUARD_PORT, address_of, endpoint

_AWS = "service.beta.kubernetes.io/aws-load-balancer-"
# Each cloud ignores the others' annotations. AWS cannot check health over UDP.
_CLOUD_DEFAULTS = {
    f"{_AWS}type": "external",
    f"{_AWS}nlb-target-type": "ip",
    f"{_AWS}scheme": "internet-facing",
    f"{_AWS}ip-address-type": "ipv4",
    f"{_AWS}attributes": "load_balancing.cross_zone.enabled=true",
    f"{_AWS}healthcheck-protocol": "http",
    f"{_AWS}healthcheck-port": str(LOCAL_PORT),
    f"{_AWS}healthcheck-path": "/healthz",
    "service.beta.kubernetes.io/azure-load-balancer-internal": "false",
}
# Nothing announces a change in DNS.
_RESOLVE_AGAIN, _RESOLVE_SOON = 300.0, 10.0


class PeerRelay(ProxyKind):
    parent_type = "peerrelay"
    metrics_type = "peerrelay"
    scalable = True
    tailnet_reason = "TailnetUnavailable"
    wording = Wording(
        "PeerRelayReady",
        {
            "done": "PeerRelayReady",
            "waiting": "PodsPending",
            "stalled": "PeerRelayInvalid",
            "failed": "PeerRelayFailed",
        },
    )

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        spec = PeerRelaySpec.model_validate(parent["spec"])
        custom = spec.service.annotations if spec.service else {}
        check_annotations("spec.service.annotations", custom)
        addresses = _addresses(seen)
        obstacle = recheck_in = None
        if [] in addresses:
            name = replica_name(seen["name"], addresses.index([]))
            message = f"Load balancer {name} has no address yet. If this lasts, check that the cluster offers UDP ones."
            obstacle = waiting(message, reason="EndpointsPending")
        if any(balancer["by_name"] for balancer in seen["references"]["load_balancers"]):
            recheck_in = _RESOLVE_SOON if obstacle else _RESOLVE_AGAIN
        return Intent(
            hostnames=numbered_hostnames(parent, spec.hostname_prefix, spec.replicas),
            tags=spec.tags or seen["settings"]["tags"],
            userspace=True,
            relay_endpoints=[[endpoint(address) for address in replica] for replica in addresses],
            load_balancers=[_CLOUD_DEFAULTS | custom | _elastic_ip(spec, ordinal) for ordinal in range(spec.replicas)],
            obstacle=obstacle,
            recheck_in=recheck_in,
        )

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        endpoints = [
            {"replica": ordinal, "address": address, "port": WIREGUARD_PORT}
            for ordinal, addresses in enumerate(_addresses(seen))
            for address in addresses
        ]
        return {"endpoints": endpoints or None}


def _addresses(seen: Observed) -> list[list[str]]:
    """For each replica. While a name does not resolve, the relay keeps the addresses that it runs with."""
    result = []
    for balancer, replica in zip(seen["references"]["load_balancers"], seen["replicas"], strict=False):
        prefs = replica["state"]["prefs"] if replica["state"] else None
        current = list(map(address_of, prefs["relay_endpoints"])) if prefs else []
        result.append(current if balancer["addresses"] is None else balancer["addresses"])
    return result


def _elastic_ip(spec: PeerRelaySpec, ordinal: int) -> dict[str, str]:
    if not spec.aws:
        return {}
    elastic_ip = spec.aws.elastic_ips[ordinal]
    return {f"{_AWS}eip-allocations": elastic_ip.allocation_id, f"{_AWS}subnets": elastic_ip.subnet_id}
