"""Services that are exposed to the tailnet, or lead out to it."""

from collections.abc import Sequence
from dataclasses import replace

from . import egress
from .claimed import FUNNEL, ClaimedKind, Request, flag, group_name, ignored_in_group, may_be_set, tags
from .class_options import ClassOptions
from .forwarding import (
    ENDPOINT_RECHECK,
    cluster_ips,
    forward,
    in_families,
    is_headless,
    without_old_relays,
    working_addresses,
)
from .groups import conditions
from .groups.claims import Wish
from .groups.records import ForwardEntry, Line
from .inputs import InvalidInputError, parse_hostname
from .intent import Intent
from .names import MANAGED, Json, Key, annotations_of, labels_of, shorten
from .observed import Device, Observed
from .outcome import Finding, Notice, Outcome, Wording, waiting
from .settings import Settings

EXPOSE = "tailscale.com/expose"
HOSTNAME = "tailscale.com/hostname"

_NO_FUNNEL = Notice(
    reason="FunnelIgnored",
    message=f"annotation {FUNNEL}: a Service is never made public; for Funnel, put an Ingress in front of it",
)


class Service(ClaimedKind):
    parent_type = "svc"
    metrics_type = "ingress_service"
    wording = conditions.STANDALONE

    def wording_for(self, parent: Json) -> Wording:
        return conditions.WORDINGS[self.group_type(parent)] if group_name(parent) else self.wording

    def asks_for_proxy(self, parent: Json, settings: Settings) -> bool:
        leads_out = bool(egress.target_annotations(parent))
        return leads_out or _is_our_load_balancer(parent, settings) or may_be_set(parent, EXPOSE)

    def references(self, parent: Json, settings: Settings) -> set[Key]:
        metadata, needs = parent["metadata"], super().references(parent, settings)
        follows_pods = group_name(parent) or is_headless(parent)
        return needs | {endpoints_key(metadata["namespace"], metadata["name"])} if follows_pods else needs

    def hostname(self, parent: Json) -> str:
        metadata = parent["metadata"]
        default = shorten(f"{metadata['namespace']}-{metadata['name']}")
        return parse_hostname(f"annotation {HOSTNAME}", annotations_of(parent).get(HOSTNAME, "").strip() or default)

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        settings = seen["settings"]
        intent = Intent(hostnames=[self.hostname(parent)], tags=tags(parent, settings), notices=_notices(parent))
        if not _leads_out(parent, settings):
            intent = replace(intent, env={"TS_INTERNAL_APP": "k8s-operator-ingress-proxy"})
            return without_old_relays(forward(intent, parent, seen, options), seen)
        target = egress.target_env(parent, accepts_routes=options.accept_routes)
        options.require_redirection(self.class_name(parent, settings)[0], "an egress")
        return replace(
            without_old_relays(intent, seen),
            env={"TS_INTERNAL_APP": "k8s-operator-egress-proxy", **target},
            redirects_pod_ip=True,
            parent_patch=egress.point_at(parent, egress.cluster_name(seen["name"], settings)),
        )

    def group_type(self, parent: Json) -> str:
        return "egress" if egress.target_annotations(parent) else "ingress"

    def request(self, parent: Json, seen: Observed, *, running: bool) -> Request:
        spec, notices = parent["spec"], _notices(parent) + ignored_in_group(parent)
        if _leads_out(parent, seen["settings"]):
            return Request(egress.group_entry(parent), notices=notices)
        if is_headless(parent):
            raise InvalidInputError(
                "spec.clusterIP", "a ProxyGroup cannot forward to a headless Service; leave the group"
            )
        if spec.get("type") == "ExternalName":
            raise InvalidInputError("spec.type", "a ProxyGroup cannot forward to an ExternalName; leave the group")
        has_backend = seen["references"]["membership"]["has_backend"]
        entry = ForwardEntry(
            type="forward",
            hostname=self.hostname(parent),
            addresses=[],
            cluster_ips=spec["clusterIPs"],
            has_backend=has_backend,
        )
        return Request(
            entry,
            Wish(f"annotation {HOSTNAME}", tags(parent, seen["settings"]), ["do-not-validate"]),
            notices,
            None if has_backend else waiting("It is advertised once it has a ready pod."),
            None if spec.get("selector") else ENDPOINT_RECHECK,
        )

    def explain(self, parent: Json, outcome: Outcome, line: Line | None) -> tuple[Outcome, list[Finding]]:
        return conditions.explain(self.group_type(parent), outcome, line)

    def group_address(self, parent: Json, seen: Observed, line: Line) -> list[Json] | None:
        entry = line["record"]["entry"]
        if not (entry and entry["type"] == "forward" and _is_our_load_balancer(parent, seen["settings"])):
            return None
        return _entries(line["address"], in_families(entry["addresses"], cluster_ips(parent)))

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        published = parent.get("status", {}).get("loadBalancer", {}).get("ingress", [])
        if not _is_our_load_balancer(parent, seen["settings"]):
            # Take back our own address, and leave another controller's alone.
            ours = any({"hostname": device["name"]} in published for device in devices)
            return {"loadBalancer": {"ingress": None}} if ours else {}
        entries = [
            entry
            for device in devices
            for entry in _entries(device["name"], working_addresses(parent, seen, device["addresses"]))
        ]
        return {} if entries == published else {"loadBalancer": {"ingress": entries or None}}


def endpoints_key(namespace: str, service: str) -> Key:
    """What a parent waits on that needs to know whether a Service has a ready pod."""
    return Key("Endpoints", namespace, service)


def _entries(name: str, addresses: list[str]) -> list[Json]:
    return [{"hostname": name}, *({"ip": one, "ipMode": "VIP"} for one in addresses)]


def _notices(service: Json) -> list[Notice]:
    return [_NO_FUNNEL] if may_be_set(service, FUNNEL) else []


def _leads_out(service: Json, settings: Settings) -> bool:
    """Raises InvalidInputError."""
    targets, exposed = (
        egress.target_annotations(service),
        _is_our_load_balancer(service, settings) or flag(service, EXPOSE),
    )
    if targets and exposed:
        problem = "an exposed Service cannot be an egress too; use two Services"
        raise InvalidInputError(f"annotation {next(iter(targets))}", problem)
    return bool(targets)


def _is_our_load_balancer(service: Json, settings: Settings) -> bool:
    # A relay's load balancer must be a real one.
    is_child = service["metadata"]["namespace"] == settings["namespace"] and MANAGED in labels_of(service)
    default = "tailscale" if settings["default_load_balancer"] and not is_child else None
    spec = service["spec"]
    return bool(spec.get("type") == "LoadBalancer" and spec.get("loadBalancerClass", default) == "tailscale")
