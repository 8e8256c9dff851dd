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
KEY_FILE = "authkey"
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


def endpoint(address: str, port: int = WIREGUARD_PORT) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


def address_of(endpoint: str) -> str:
    return endpoint.rpartition(":")[0].strip("[]")


def serialize(config: Json) -> str:
    return json.dumps({key: value for key, value in config.items() if value is not None}, separators=(",", ":"))


def encode(files: Mapping[str, str]) -> dict[str, str]:
    return {name: base64.b64encode(text.encode()).decode() for name, text in files.items()}


def content_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
