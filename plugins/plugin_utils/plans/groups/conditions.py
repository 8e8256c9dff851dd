"""A Service's conditions. Tailscale's operator has one set for a proxy, and one for each type of group."""

from ..outcome import Finding, Outcome, Wording
from ..tailscaled import content_hash
from .records import Line, dump

_PROXY = "TailscaleProxyReady"
_INGRESS_VALID, _INGRESS_CONFIGURED = "TailscaleIngressSvcValid", "TailscaleIngressSvcConfigured"
_EGRESS_VALID, _EGRESS_CONFIGURED = "TailscaleEgressSvcValid", "TailscaleEgressSvcConfigured"
_EGRESS_READY = "TailscaleEgressSvcReady"
_ALL = (_PROXY, _INGRESS_VALID, _INGRESS_CONFIGURED, _EGRESS_VALID, _EGRESS_CONFIGURED, _EGRESS_READY)

STANDALONE = Wording(
    _PROXY,
    {"done": "ProxyCreated", "waiting": "ProxyPending", "stalled": "ProxyInvalid", "failed": "ProxyFailed"},
    _ALL,
)
WORDINGS = {
    "ingress": Wording(
        _INGRESS_CONFIGURED,
        {
            "done": "IngressSvcConfigured",
            "waiting": "IngressSvcNoBackendsConfigured",
            "stalled": "IngressSvcInvalid",
            "failed": "ProxyFailed",
        },
        _ALL,
    ),
    "egress": Wording(
        _EGRESS_READY,
        {
            "done": "ReadyToRouteTraffic",
            "waiting": "NotReadyToRouteTraffic",
            "stalled": "EgressSvcInvalid",
            "failed": "ReadinessCheckFailed",
        },
        _ALL,
    ),
}


def explain(group_type: str, outcome: Outcome, line: Line | None) -> tuple[Outcome, list[Finding]]:
    valid = outcome["result"] != "stalled"
    validity = Finding(
        type=_EGRESS_VALID if group_type == "egress" else _INGRESS_VALID,
        status=valid,
        reason=f"{group_type.capitalize()}Svc{'Valid' if valid else 'Invalid'}",
        message="The Service is valid." if valid else outcome["message"],
    )
    if group_type != "egress":
        return outcome, [validity]
    return outcome | {"reason": _egress_reason(outcome, line)}, [validity, _configured(line)]


def _egress_reason(outcome: Outcome, line: Line | None) -> str:
    if outcome["result"] == "done" and line and line["serving"] < line["replicas"]:
        return "PartiallyReadyToRouteTraffic"
    if outcome["result"] == "waiting" and not (line and line["replicas"]):
        return "NoProxiesConfigured" if line else "ClusterResourcesNotReady"
    return ""


def _configured(line: Line | None) -> Finding:
    if not (line and line["address"]):
        message = "No ProxyGroup has taken the Service."
        return Finding(type=_EGRESS_CONFIGURED, status=False, reason="ConfigurationFailed", message=message)
    record = line["record"]
    # A reason may hold neither dashes nor dots.
    group = record["group"].replace("-", "_").replace(".", "_")
    reason = f"ConfiguredFor:ProxyGroup:{group}:Config:{content_hash(dump(record['entry']))}"
    return Finding(type=_EGRESS_CONFIGURED, status=True, reason=reason, message=f"It leads to {line['address']}.")
