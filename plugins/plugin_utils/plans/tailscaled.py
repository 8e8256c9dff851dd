"""The config file that tailscaled reads, and its hash."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence

from .names import Json

# containerboot takes the highest cap-N that its tailscaled supports.
CONFIG_FILE = "cap-107.hujson"
# Tailscale's operator has this one for groups, and a pod reads only the file that it booted with.
GROUP_CONFIG_FILE = "cap-106.hujson"
SERVE_FILE = "serve-config"
API_PROXY_FILE = "config.hujson"
EGRESS_FILE = "egress-services"
FORWARDS_FILE = "ingress-config.json"
# Not FORWARDS_FILE, under which containerboot writes its echo to the same Secret.
ADDRESS_MAP_FILE = "address-map.json"
KEY_FILE = "authkey"
FORWARDS_VARIABLE = "TS_INGRESS_PROXIES_CONFIG_PATH"
TARGET_VARIABLE = "TS_DEST_IP"
WIREGUARD_PORT = 41641


def tailscaled_config(
    *,
    hostname: str,
    auth_key: str | None,
    accept_routes: bool,
    routes: Sequence[str],
    app_connector: bool,
    server_url: str | None,
    relay_endpoints: Sequence[str] | None = None,
) -> Json:
    return {
        "Version": "alpha0",
        "Locked": False,
        "ServerURL": server_url,
        "AuthKey": auth_key,
        "Hostname": hostname,
        "acceptDNS": False,
        "acceptRoutes": accept_routes,
        # Sent even when empty, because tailscaled keeps its old routes if the key is absent.
        "AdvertiseRoutes": list(routes),
        "AppConnector": {"Advertise": app_connector},
        "NoStatefulFiltering": True,
        "RelayServerPort": None if relay_endpoints is None else WIREGUARD_PORT,
        "RelayServerStaticEndpoints": relay_endpoints,
    }


def is_ipv6(address: str) -> bool:
    return ":" in address


def address_mappings(tailnet_ips: Sequence[str], cluster_ips: Sequence[str]) -> Json:
    return {
        "IPv6Mapping" if is_ipv6(address) else "IPv4Mapping": {"TailscaleServiceIP": address, "ClusterIP": cluster_ip}
        for address in tailnet_ips
        for cluster_ip in cluster_ips
        if is_ipv6(address) == is_ipv6(cluster_ip)
    }


def endpoint(address: str, port: int = WIREGUARD_PORT) -> str:
    return f"[{address}]:{port}" if is_ipv6(address) else f"{address}:{port}"


def address_of(endpoint: str) -> str:
    return endpoint.rpartition(":")[0].strip("[]")


def serialize(config: Json) -> str:
    return json.dumps({key: value for key, value in config.items() if value is not None}, separators=(",", ":"))


def encode(files: Mapping[str, str]) -> dict[str, str]:
    return {name: base64.b64encode(text.encode()).decode() for name, text in files.items()}


def content_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
