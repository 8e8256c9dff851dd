"""What an API server adds to a new object."""

import uuid
import zlib
from datetime import UTC, datetime
from ipaddress import ip_network

from plugins.plugin_utils.plans.names import Json

from .job import key_of

# Reserved for tests and documentation.
_RANGES = {"IPv4": ip_network("198.18.0.0/15"), "IPv6": ip_network("2001:db8::/32")}
# One moment for all, so that no object is older than another by chance.
NOW = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def as_stored(resource: Json) -> Json:
    added: Json = {"uid": str(uuid.uuid4()), "resourceVersion": "0", "creationTimestamp": NOW}
    if resource["kind"] == "Service":
        resource = resource | {"spec": _service_spec(resource)}
    elif "spec" in resource:
        added["generation"] = 1
    given = {name: value for name, value in resource["metadata"].items() if value is not None}
    return resource | {"metadata": added | given}


def _service_spec(service: Json) -> Json:
    spec: Json = {"type": "ClusterIP"} | service["spec"]
    if "ports" in spec:
        spec["ports"] = [{"protocol": "TCP", "targetPort": port["port"]} | port for port in spec["ports"]]
    if spec["type"] == "ExternalName":
        return {"externalName": ""} | spec
    families = spec.get("ipFamilies") or ["IPv6" if ":" in spec.get("clusterIP", "") else "IPv4"]
    offset = zlib.crc32("/".join(key_of(service)).encode()) % _RANGES["IPv4"].num_addresses
    made_up = [str(_RANGES[family][offset]) for family in families if family in _RANGES] or ["None"]
    addresses = spec.get("clusterIPs") or ([spec["clusterIP"]] if spec.get("clusterIP") else made_up)
    return spec | {"clusterIP": addresses[0], "clusterIPs": addresses, "ipFamilies": families}
