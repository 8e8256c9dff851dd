"""Ingresses, served over HTTPS under the device's own name."""

from collections.abc import Sequence

from .claimed import FUNNEL, ClaimedKind, flag, refuse_proxy_group, tags
from .class_options import ClassOptions
from .ingress_paths import backend_names, resolve_paths
from .inputs import InvalidInputError, parse_hostname
from .intent import Intent
from .names import Json, Key, shorten
from .observed import Device, Observed
from .outcome import Notice, Wording, stalled
from .serve import NO_HTTPS, serve_config
from .settings import Settings

REDIRECT = "tailscale.com/http-redirect"
FORWARD = "tailscale.com/experimental-forward-cluster-traffic-via-ingress"

_NO_BACKENDS = "NoValidBackends"
# The waker does not follow EndpointSlices, of which a cluster has many.
_POD_RECHECK = 10.0


class Ingress(ClaimedKind):
    parent_type = "ingress"
    metrics_type = "ingress_resource"
    wording = Wording(
        None,
        {
            "done": "ProxyCreated",
            "waiting": "ProxyPending",
            "stalled": "InvalidIngressConfiguration",
            "failed": "ProxyFailed",
        },
    )

    def asks_for_proxy(self, parent: Json, settings: Settings) -> bool:
        return bool(parent["spec"].get("ingressClassName") == settings["ingress_class"])

    def references(self, parent: Json, settings: Settings) -> set[Key]:
        backends = {Key("Service", parent["metadata"]["namespace"], name) for name in backend_names(parent)}
        return super().references(parent, settings) | backends

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        refuse_proxy_group(parent)
        if seen["settings"]["control"] == "headscale":
            problem = "Headscale issues no certificates and has no Funnel; expose the backend's Service instead"
            raise InvalidInputError("spec.ingressClassName", problem, "HTTPSNotEnabled")
        metadata, tls = parent["metadata"], parent["spec"].get("tls", [])
        tls_host = next(iter(tls[0].get("hosts", [])), "") if tls else ""
        default = shorten(f"{metadata['namespace']}-{metadata['name'].replace('.', '-')}-ingress")
        hostname = parse_hostname("spec.tls[0].hosts[0]", tls_host.partition(".")[0] or default)
        paths = resolve_paths(parent, hostname, tls_host, seen)

        obstacle = None
        if not paths.proxies:
            causes = [*map(str, paths.mistakes), *(notice["message"] for notice in paths.notices)]
            problem = f"no path has a backend ({causes[0] if causes else 'add a rule or spec.defaultBackend'})"
            # A running proxy must let go of a deleted backend, whose address another Service may get.
            if not (paths.awaits_backend and (seen["stateful_set"] or paths.awaits_pods)):
                raise InvalidInputError("spec", problem, _NO_BACKENDS)
            obstacle = stalled(f"spec: {problem}", reason=_NO_BACKENDS)

        forwards = flag(parent, FORWARD)
        env = {"TS_INTERNAL_APP": "k8s-operator-ingress-resource"}
        return Intent(
            hostnames=[hostname],
            tags=tags(parent, seen["settings"]),
            env=env | ({"EXPERIMENTAL_ALLOW_PROXYING_CLUSTER_TRAFFIC_VIA_INGRESS": "true"} if forwards else {}),
            serve=serve_config(paths.proxies, funnel=flag(parent, FUNNEL), redirect=flag(parent, REDIRECT)),
            userspace=not forwards,
            redirects_pod_ip=forwards,
            obstacle=obstacle,
            recheck_in=_POD_RECHECK if paths.awaits_pods else None,
            notices=_tls_notices(tls) + paths.notices,
        )

    def status(self, parent: Json, seen: Observed, devices: Sequence[Device]) -> Json:
        published = parent.get("status", {}).get("loadBalancer", {}).get("ingress", [])
        state = seen["replicas"][0]["state"]
        if not self.asks_for_proxy(parent, seen["settings"]):
            # Take back our own name, and leave the next controller's alone.
            ours = any(entry.get("hostname") == device["name"] for entry in published for device in devices)
            return {"loadBalancer": {"ingress": None}} if ours else {}
        # A pod clears its HTTPS name at boot. The address stays, so that DNS records built on it do.
        if not state or not state["https_name"]:
            return {}
        ports = [{"port": port, "protocol": "TCP"} for port in ((443, 80) if flag(parent, REDIRECT) else (443,))]
        entries = [] if state["https_name"] == NO_HTTPS else [{"hostname": state["https_name"], "ports": ports}]
        return {} if entries == published else {"loadBalancer": {"ingress": entries or None}}


def _tls_notices(tls: list[Json]) -> list[Notice]:
    problems = []
    if any(entry.get("secretName") for entry in tls):
        problems.append("spec.tls: secretName is ignored, because the tailnet issues the certificate; remove it")
    if len({host.partition(".")[0] for entry in tls for host in entry.get("hosts", [])}) > 1:
        problems.append("spec.tls: only the first host is served; give each other host an Ingress of its own")
    return [Notice(reason="InvalidIngressConfiguration", message=problem) for problem in problems]
