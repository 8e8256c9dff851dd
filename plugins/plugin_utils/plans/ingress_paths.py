"""Which backend serves each path of an Ingress."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote as quote_url

from .inputs import InvalidInputError, is_object_name, quote
from .names import Json
from .observed import Backend, Observed
from .outcome import Notice
from .tailscaled import endpoint

# The state Secret holds each path four times, beside the certificate, and may not pass 1 MiB.
MAX_PATHS = 1000
_MAX_PATH_BYTES = 100_000
_INVALID_BACKEND = "InvalidIngressBackend"


@dataclass
class Paths:
    proxies: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    mistakes: list[InvalidInputError] = field(default_factory=list)
    """Paths that only an edit can mend, unlike those whose backend has yet to arrive."""
    awaits_backend: bool = False
    awaits_pods: bool = False

    def notice(self, reason: str, where: str, problem: str) -> None:
        self.notices.append(Notice(reason=reason, message=f"{where}: {problem}"))


def backend_names(ingress: Json) -> set[str]:
    spec = ingress["spec"]
    backends = [path["backend"] for rule in spec.get("rules", []) for path in rule.get("http", {}).get("paths", [])]
    names = {backend.get("service", {}).get("name", "") for backend in [*backends, spec.get("defaultBackend", {})]}
    return set(filter(is_object_name, names)) if len(backends) <= MAX_PATHS else set()


def resolve_paths(ingress: Json, hostname: str, tls_host: str, seen: Observed) -> Paths:
    _check_size(ingress["spec"])
    paths = Paths()
    for where, path, backend in _wanted(ingress["spec"], hostname, tls_host, paths):
        if path in paths.proxies:
            continue
        try:
            if url := _backend_url(where, backend, ingress["metadata"]["namespace"], seen, paths):
                # tailscaled takes the path off each request, so the URL puts it back.
                paths.proxies[path] = url + quote_url(path)
        except InvalidInputError as error:
            paths.mistakes.append(error)
            paths.notices.append(Notice(reason=_INVALID_BACKEND, message=str(error)))
    return paths


def _check_size(spec: Json) -> None:
    paths = [entry.get("path", "") for rule in spec.get("rules", []) for entry in rule.get("http", {}).get("paths", [])]
    if len(paths) > MAX_PATHS or len(quote_url("".join(paths))) > _MAX_PATH_BYTES:
        limit = f"{MAX_PATHS} paths of {_MAX_PATH_BYTES} bytes in all"
        raise InvalidInputError("spec.rules", f"passes the limit of {limit}; use several Ingresses")


def _wanted(spec: Json, hostname: str, tls_host: str, paths: Paths) -> Iterator[tuple[str, str, Json]]:
    """In order of precedence."""
    for index, rule in enumerate(spec.get("rules", [])):
        where = f"spec.rules[{index}]"
        if not _is_our_host(rule.get("host", ""), hostname, tls_host):
            problem = f"{quote(rule['host'])} is ignored; only the first host of spec.tls is served, so name it there"
            paths.notice(_INVALID_BACKEND, f"{where}.host", problem)
        elif "http" not in rule:
            paths.notice(_INVALID_BACKEND, where, "has no http, so it is ignored; add paths or remove the rule")
        else:
            for position, entry in enumerate(rule["http"]["paths"]):
                at = f"{where}.http.paths[{position}]"
                if entry["pathType"] == "Exact":
                    paths.notice("UnsupportedPathTypeExact", f"{at}.pathType", "Exact is served as Prefix")
                yield f"{at}.backend", entry.get("path") or "/", entry["backend"]
    if "defaultBackend" in spec:
        yield "spec.defaultBackend", "/", spec["defaultBackend"]


def _is_our_host(host: str, hostname: str, tls_host: str) -> bool:
    full_form = tls_host == hostname and host.startswith(f"{hostname}.") and host.endswith(".ts.net")
    return host in ("", hostname, tls_host) or full_form


def _backend_url(where: str, backend: Json, namespace: str, seen: Observed, paths: Paths) -> str | None:
    if "service" not in backend:
        raise InvalidInputError(where, "only a Service can be a backend; name one")
    name, wanted = backend["service"]["name"], backend["service"]["port"]
    service = seen["references"]["backends"].get(name)
    if service is None:
        paths.awaits_backend = True
        paths.notice(_INVALID_BACKEND, where, f"there is no Service {quote(name)}; create it or correct the name")
        return None
    port = _service_port(where, name, service, wanted)
    tls = port["port"] == 443 or "https" in (port.get("name"), port.get("appProtocol", "").lower())
    if service["external_name"]:
        address = f"{service['external_name']}:{port['port']}"
    elif service["cluster_ip"] != "None":
        address = endpoint(service["cluster_ip"], port["port"])
    else:
        # The name of a headless Service leads to its pods, and nothing translates the port.
        target = port.get("targetPort", port["port"])
        if isinstance(target, str) and not (target := service["pod_ports"].get(port.get("name", ""))):
            paths.awaits_backend = paths.awaits_pods = True
            paths.notice(_INVALID_BACKEND, where, f"no pod of Service {quote(name)} has the named target port yet")
            return None
        address = f"{name}.{namespace}.svc.{seen['settings']['cluster_domain']}:{target}"
    return f"{'https+insecure' if tls else 'http'}://{address}"


def _service_port(where: str, name: str, service: Backend, wanted: Json) -> Json:
    for port in service["ports"]:
        named = port.get("name") == wanted["name"] if wanted.get("name") else port["port"] == wanted["number"]
        if named and port.get("protocol", "TCP") == "TCP":
            return port
    # Only a Service with a cluster IP has to list its ports.
    if wanted.get("number") and service["cluster_ip"] in ("", "None"):
        return {"port": wanted["number"]}
    offered = ", ".join(str(port.get("name") or port["port"]) for port in service["ports"]) or "none"
    missing = wanted.get("name") or wanted["number"]
    raise InvalidInputError(where, f"Service {quote(name)} has no TCP port {missing}; use one of its ports: {offered}")
