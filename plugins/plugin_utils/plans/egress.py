"""Services that lead out of the cluster, to one target on the tailnet."""

from ipaddress import ip_address

from .changes import Change, patch_unchanged
from .inputs import InvalidInputError, parse_domain_name, quote
from .names import Json, annotations_of
from .observed import Observed
from .routes import needs_a_route

TARGET_NAME_VARIABLE = "TS_TAILNET_TARGET_FQDN"
_FQDN = "tailscale.com/tailnet-fqdn"
_IP = "tailscale.com/tailnet-ip"
_OLDER_IP = "tailscale.com/ts-tailnet-target-ip"


def target_annotations(service: Json) -> dict[str, str]:
    annotations = annotations_of(service)
    written = {key: text for key in (_FQDN, _IP, _OLDER_IP) if (text := annotations.get(key, "").strip())}
    return {key: text for key, text in written.items() if key != _OLDER_IP or _IP not in written}


def target_env(service: Json, *, accepts_routes: bool) -> dict[str, str]:
    (key, text), *others = target_annotations(service).items()
    field = f"annotation {key}"
    if others:
        raise InvalidInputError(field, f"cannot be set together with {others[0][0]}; remove one of them")
    if key == _FQDN:
        return {TARGET_NAME_VARIABLE: f"{parse_domain_name(field, text)}."}
    try:
        address = ip_address(text.removeprefix("[").removesuffix("]") if "%" not in text else "")
    except ValueError:
        raise InvalidInputError(field, f"{quote(text)} is not an IP address; for a name, use {_FQDN}") from None
    if needs_a_route(address) and not accepts_routes:
        raise InvalidInputError(
            field,
            f"{address} is not a tailnet address; to reach it through a subnet router, "
            "name a ProxyClass that sets spec.tailscale.acceptRoutes",
        )
    return {"TS_TAILNET_TARGET_IP": str(address)}


def point_at_proxy(service: Json, seen: Observed) -> Change | None:
    """No write if the user has named the proxy already, so that a GitOps tool has nothing to undo."""
    settings, spec = seen["settings"], service["spec"]
    proxy = f"{seen['name']}.{settings['namespace']}.svc.{settings['cluster_domain']}"
    if spec.get("type") == "ExternalName" and spec["externalName"].removesuffix(".") == proxy:
        return None
    return patch_unchanged(service, {"spec": {"type": "ExternalName", "externalName": proxy, "selector": None}})
