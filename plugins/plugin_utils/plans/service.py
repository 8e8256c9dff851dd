"""Services that are exposed to the tailnet, or lead out to it."""

from collections.abc import Sequence
from dataclasses import replace

from . import egress
from .claimed import FUNNEL, PROXY_GROUP, ClaimedKind, flag, may_be_set, refuse_proxy_group, tags
from .class_options import ClassOptions
from .inputs import InvalidInputError, parse_hostname
from .intent import Intent
from .names import MANAGED, Json, annotations_of, labels_of, shorten
from .observed import Device, Observed
from .outcome import Notice, Wording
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
    wording = Wording(
        "TailscaleProxyReady",
        {"done": "ProxyCreated", "waiting": "ProxyPending", "stalled": "ProxyInvalid", "failed": "ProxyFailed"},
    )

    def asks_for_proxy(self, parent: Json, settings: Settings) -> bool:
        # A group's member is answered, not ignored: what Tailscale's operator made for it must stay.
        named = egress.target_annotations(parent) or annotations_of(parent).get(PROXY_GROUP)
        return bool(named) or _is_our_load_balancer(parent, settings) or may_be_set(parent, EXPOSE)

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        refuse_proxy_group(parent)
        metadata, settings = parent["metadata"], seen["settings"]
        default = shorten(f"{metadata['namespace']}-{metadata['name']}")
        hostname = annotations_of(parent).get(HOSTNAME, "").strip() or default
        intent = Intent(
            hostnames=[parse_hostname(f"annotation {HOSTNAME}", hostname)],
            tags=tags(parent, settings),
            notices=[_NO_FUNNEL] if may_be_set(parent, FUNNEL) else [],
        )
        exposed = _is_our_load_balancer(parent, settings) or flag(parent, EXPOSE)
        if not (targets := egress.target_annotations(parent)):
            return replace(intent, env={"TS_INTERNAL_APP": "k8s-operator-ingress-proxy", **_target(parent["spec"])})
        if exposed:
            raise InvalidInputError(
                f"annotation {next(iter(targets))}", "an exposed Service cannot be an egress too; use two Services"
            )
        target = egress.target_env(parent, accepts_routes=options.accept_routes)
        return replace(
            intent,
            env={"TS_INTERNAL_APP": "k8s-operator-egress-proxy", **target},
            redirects_pod_ip=True,
            parent_patch=egress.point_at_proxy(parent, seen),
        )

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        published = parent.get("status", {}).get("loadBalancer", {}).get("ingress", [])
        if not _is_our_load_balancer(parent, seen["settings"]):
            # Take back our own address, and leave another controller's alone.
            ours = any({"hostname": device["name"]} in published for device in devices)
            return {"loadBalancer": {"ingress": None}} if ours else {}
        is_ipv6 = ":" in parent["spec"]["clusterIP"]
        entries: list[Json] = [{"hostname": device["name"]} for device in devices]
        entries += [
            {"ip": address, "ipMode": "VIP"}
            for device in devices
            for address in device["addresses"]
            if (":" in address) == is_ipv6
        ]
        return {} if entries == published else {"loadBalancer": {"ingress": entries or None}}


def _is_our_load_balancer(service: Json, settings: Settings) -> bool:
    # A relay's load balancer must be a real one.
    is_child = service["metadata"]["namespace"] == settings["namespace"] and MANAGED in labels_of(service)
    default = "tailscale" if settings["default_load_balancer"] and not is_child else None
    spec = service["spec"]
    return bool(spec.get("type") == "LoadBalancer" and spec.get("loadBalancerClass", default) == "tailscale")


def _target(spec: Json) -> dict[str, str]:
    if spec.get("type") == "ExternalName":
        return {"TS_EXPERIMENTAL_DEST_DNS_NAME": spec["externalName"]}
    if spec["clusterIP"] == "None":
        raise InvalidInputError(
            "spec.clusterIP", "a headless Service has no address to forward to; expose one that has a cluster IP"
        )
    return {"TS_DEST_IP": spec["clusterIP"]}
