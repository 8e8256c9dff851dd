"""Ingresses, served over HTTPS under the device's own name."""

from collections.abc import Sequence

from .claimed import FUNNEL, ClaimedKind, Request, flag, ignored_in_group, tags
from .class_options import ClassOptions
from .groups.claims import Wish
from .groups.records import Line, WebEntry
from .ingress_paths import Paths, backend_names, resolve_paths
from .inputs import InvalidInputError, parse_boolean, parse_hostname
from .intent import Intent
from .names import Json, Key, annotations_of, shorten
from .observed import Device, Observed
from .outcome import Notice, Outcome, Wording, stalled
from .serve import NO_HTTPS, PlainHttp, serve_config
from .settings import Settings

HTTP_ENDPOINT = "tailscale.com/http-endpoint"
REDIRECT = "tailscale.com/http-redirect"
FORWARD = "tailscale.com/experimental-forward-cluster-traffic-via-ingress"

_HOST_FIELD = "spec.tls[0].hosts[0]"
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

    def hostname(self, parent: Json) -> str:
        metadata = parent["metadata"]
        default = shorten(f"{metadata['namespace']}-{metadata['name'].replace('.', '-')}-ingress")
        return parse_hostname(_HOST_FIELD, _tls_host(parent).partition(".")[0] or default)

    def intent(self, parent: Json, seen: Observed, options: ClassOptions) -> Intent:
        if seen["settings"]["control"] == "headscale":
            problem = "Headscale issues no certificates and has no Funnel; expose the backend's Service instead"
            raise InvalidInputError("spec.ingressClassName", problem, "HTTPSNotEnabled")
        hostname = self.hostname(parent)
        paths, obstacle = _paths(parent, hostname, seen, running=seen["stateful_set"] is not None)
        if forwards := flag(parent, FORWARD):
            options.require_redirection(f"annotation {FORWARD}", "forwarding cluster traffic")
        env = {"TS_INTERNAL_APP": "k8s-operator-ingress-resource"}
        return Intent(
            hostnames=[hostname],
            tags=tags(parent, seen["settings"]),
            env=env | ({"EXPERIMENTAL_ALLOW_PROXYING_CLUSTER_TRAFFIC_VIA_INGRESS": "true"} if forwards else {}),
            serve=serve_config(
                paths.proxies, "redirect" if flag(parent, REDIRECT) else "", funnel=flag(parent, FUNNEL)
            ),
            userspace=not forwards,
            redirects_pod_ip=forwards,
            obstacle=obstacle,
            recheck_in=_POD_RECHECK if paths.awaits_pods else None,
            notices=_tls_notices(parent) + paths.notices,
        )

    def request(self, parent: Json, seen: Observed, *, running: bool) -> Request:
        hostname, plain = self.hostname(parent), _plain_http(parent)
        paths, obstacle = _paths(parent, hostname, seen, running=running)
        return Request(
            WebEntry(type="web", hostname=hostname, proxies=paths.proxies, plain=plain),
            Wish(_HOST_FIELD, tags(parent, seen["settings"]), ["tcp:443", "tcp:80"] if plain else ["tcp:443"]),
            _tls_notices(parent) + paths.notices + ignored_in_group(parent, FUNNEL, FORWARD),
            obstacle,
            _POD_RECHECK if paths.awaits_pods else None,
        )

    def group_address(self, parent: Json, seen: Observed, line: Line) -> list[Json] | None:
        return [_entry(line["address"], https=line["certified"], http=bool(_plain_http(parent)))]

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
        entry = _entry(state["https_name"], https=True, http=flag(parent, REDIRECT))
        entries = [] if state["https_name"] == NO_HTTPS else [entry]
        return {} if entries == published else {"loadBalancer": {"ingress": entries or None}}


def _tls_host(ingress: Json) -> str:
    tls = ingress["spec"].get("tls", [])
    return next(iter(tls[0].get("hosts", [])), "") if tls else ""


def _paths(ingress: Json, hostname: str, seen: Observed, *, running: bool) -> tuple[Paths, Outcome | None]:
    paths = resolve_paths(ingress, hostname, _tls_host(ingress), seen)
    if paths.proxies:
        return paths, None
    causes = [*map(str, paths.mistakes), *(notice["message"] for notice in paths.notices)]
    problem = f"no path has a backend ({causes[0] if causes else 'add a rule or spec.defaultBackend'})"
    # What runs must let go of a deleted backend, whose address another Service may get.
    if not (paths.awaits_backend and (running or paths.awaits_pods)):
        raise InvalidInputError("spec", problem, _NO_BACKENDS)
    return paths, stalled(f"spec: {problem}", reason=_NO_BACKENDS)


def _plain_http(ingress: Json) -> PlainHttp:
    word = annotations_of(ingress).get(HTTP_ENDPOINT, "").strip().lower()
    if word == "enabled" or (word != "disabled" and parse_boolean(f"annotation {HTTP_ENDPOINT}", word)):
        return "endpoint"
    return "redirect" if flag(ingress, REDIRECT) else ""


def _entry(hostname: str, *, https: bool, http: bool) -> Json:
    return {
        "hostname": hostname,
        "ports": [{"port": port, "protocol": "TCP"} for port, is_open in ((443, https), (80, http)) if is_open],
    }


def _tls_notices(ingress: Json) -> list[Notice]:
    tls, problems = ingress["spec"].get("tls", []), []
    if any(entry.get("secretName") for entry in tls):
        problems.append("spec.tls: secretName is ignored, because the tailnet issues the certificate; remove it")
    if len({host.partition(".")[0] for entry in tls for host in entry.get("hosts", [])}) > 1:
        problems.append("spec.tls: only the first host is served; give each other host an Ingress of its own")
    return [Notice(reason="InvalidIngressConfiguration", message=problem) for problem in problems]
