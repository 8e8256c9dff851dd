"""Services that are exposed to the tailnet."""

from collections.abc import Sequence

from .changes import Change, patch_unchanged
from .inputs import InvalidInputError, parse_boolean, parse_hostname, parse_tags, tidy_name
from .intent import Intent, ProxyKind
from .names import CLAIMED, FINALIZER, WAKE, Json, annotations_of, labels_of, shorten
from .observed import Device
from .outcome import Wording
from .settings import Settings

EXPOSE = "tailscale.com/expose"
HOSTNAME = "tailscale.com/hostname"
TAGS = "tailscale.com/tags"
PROXY_CLASS = "tailscale.com/proxy-class"

# These are answered, not ignored: such a Service may have a proxy from Tailscale's operator, which must stay.
_NOT_SERVED = {
    "tailscale.com/tailnet-ip": "egress",
    "tailscale.com/ts-tailnet-target-ip": "egress",
    "tailscale.com/tailnet-fqdn": "egress",
    "tailscale.com/proxy-group": "ProxyGroups",
}


class Service(ProxyKind):
    parent_type = "svc"
    metrics_type = "ingress_service"
    scalable = False
    wording = Wording(
        "TailscaleProxyReady",
        {"done": "ProxyCreated", "waiting": "ProxyPending", "stalled": "ProxyInvalid", "failed": "ProxyFailed"},
    )

    def asks_for_proxy(self, parent: Json, settings: Settings) -> bool:
        annotations = annotations_of(parent)
        if _is_our_load_balancer(parent, settings) or any(annotations.get(key) for key in _NOT_SERVED):
            return True
        try:
            return _has_expose_annotation(parent)
        except InvalidInputError:
            return True

    def release(self, parent: Json) -> list[Change]:
        finalizers = [name for name in parent["metadata"].get("finalizers", []) if name != FINALIZER]
        metadata = {"finalizers": finalizers or None, "labels": {CLAIMED: None}, "annotations": {WAKE: None}}
        return [patch_unchanged(parent, {"metadata": metadata})]

    def class_name(self, parent: Json, settings: Settings) -> tuple[str, str]:
        if name := tidy_name(labels_of(parent).get(PROXY_CLASS, "")):
            return f"label {PROXY_CLASS}", name
        if name := tidy_name(annotations_of(parent).get(PROXY_CLASS, "")):
            return f"annotation {PROXY_CLASS}", name
        return "Helm value proxyConfig.defaultProxyClass", settings["default_class"]

    def intent(self, parent: Json, settings: Settings) -> Intent:
        metadata, annotations = parent["metadata"], annotations_of(parent)
        for key, feature in _NOT_SERVED.items():
            if annotations.get(key):
                raise InvalidInputError(f"annotation {key}", f"this release has no {feature}; remove the annotation")
        if not _is_our_load_balancer(parent, settings):
            _has_expose_annotation(parent)
        hostname = annotations.get(HOSTNAME, "").strip() or shorten(f"{metadata['namespace']}-{metadata['name']}")
        return Intent(
            hostnames=[parse_hostname(f"annotation {HOSTNAME}", hostname)],
            tags=parse_tags(f"annotation {TAGS}", annotations.get(TAGS, "")) or settings["tags"],
            app="k8s-operator-ingress-proxy",
            env=_target(parent["spec"]),
        )

    def status(self, parent: Json, settings: Settings, devices: Sequence[Device]) -> Json:
        published = parent.get("status", {}).get("loadBalancer", {}).get("ingress", [])
        if not _is_our_load_balancer(parent, settings):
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


def _has_expose_annotation(service: Json) -> bool:
    return parse_boolean(f"annotation {EXPOSE}", annotations_of(service).get(EXPOSE, ""))


def _is_our_load_balancer(service: Json, settings: Settings) -> bool:
    default = "tailscale" if settings["default_load_balancer"] else None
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
