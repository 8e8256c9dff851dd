"""Services that lead out of the cluster, to one target on the tailnet."""

from ipaddress import ip_address

from .changes import Change, patch_unchanged
from .groups.records import EgressEntry
from .inputs import InvalidInputError, parse_domain_name, quote
from .names import Json, annotations_of
from .routes import needs_a_route
from .settings import Settings

TARGET_NAME_VARIABLE = "TS_TAILNET_TARGET_FQDN"
_FQDN = "tailscale.com/tailnet-fqdn"
_IP = "tailscale.com/tailnet-ip"
_OLDER_IP = "tailscale.com/ts-tailnet-target-ip"
TARGET_ANNOTATIONS = (_FQDN, _IP, _OLDER_IP)
# An EndpointSlice holds 100, and one is for health checks.
MAX_PORTS = 99
HEALTH_PORT = "tailscale-health-check"


def target_annotations(service: Json) -> dict[str, str]:
    annotations = annotations_of(service)
    written = {key: text for key in TARGET_ANNOTATIONS if (text := annotations.get(key, "").strip())}
    return {key: text for key, text in written.items() if key != _OLDER_IP or _IP not in written}


def target_env(service: Json, *, accepts_routes: bool) -> dict[str, str]:
    field, ip, fqdn = _target(service)
    if ip and needs_a_route(ip_address(ip)) and not accepts_routes:
        raise InvalidInputError(
            field,
            f"{ip} is not a tailnet address; to reach it through a subnet router, "
            "name a ProxyClass that sets spec.tailscale.acceptRoutes",
        )
    return {"TS_TAILNET_TARGET_IP": ip} if ip else {TARGET_NAME_VARIABLE: f"{fqdn}."}


def group_entry(service: Json) -> EgressEntry:
    """A group shares its pods' address among its members, so it forwards only the ports that each one lists."""
    _, ip, fqdn = _target(service)
    ports = {(port.get("protocol", "TCP"), port["port"]): port.get("name") for port in service["spec"].get("ports", [])}
    if not 0 < len(ports) <= MAX_PORTS:
        raise InvalidInputError("spec.ports", f"a ProxyGroup forwards the ports listed here; list 1 to {MAX_PORTS}")
    if any(protocol not in ("TCP", "UDP") for protocol, _ in ports):
        raise InvalidInputError("spec.ports", "a ProxyGroup forwards only TCP and UDP; remove the other ports")
    if HEALTH_PORT in ports.values():
        raise InvalidInputError("spec.ports", f"the group needs the name {HEALTH_PORT} itself; choose another")
    names = {f"{protocol.lower()}-{number}": name or "tailscale-unnamed" for (protocol, number), name in ports.items()}
    return EgressEntry(type="egress", ip=ip, fqdn=fqdn, ports=names)


def point_at(service: Json, proxy: str) -> Change | None:
    """No write if the user has named the proxy already, so that a GitOps tool has nothing to undo."""
    spec = service["spec"]
    if spec.get("type") == "ExternalName" and spec["externalName"].removesuffix(".") == proxy:
        return None
    return patch_unchanged(service, {"spec": {"type": "ExternalName", "externalName": proxy, "selector": None}})


def cluster_name(service: str, settings: Settings) -> str:
    return f"{service}.{settings['namespace']}.svc.{settings['cluster_domain']}"


def _target(service: Json) -> tuple[str, str, str]:
    """The field, and either an address or a name."""
    (key, text), *others = target_annotations(service).items()
    field = f"annotation {key}"
    if others:
        raise InvalidInputError(field, f"cannot be set together with {others[0][0]}; remove one of them")
    if key == _FQDN:
        return field, "", parse_domain_name(field, text)
    try:
        return field, str(ip_address(text.removeprefix("[").removesuffix("]") if "%" not in text else "")), ""
    except ValueError:
        raise InvalidInputError(field, f"{quote(text)} is not an IP address; for a name, use {_FQDN}") from None
