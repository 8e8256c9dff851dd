"""The config file that tailscaled reads, and its hash."""

import hashlib
import json
from collections.abc import Sequence

from .names import Json

# containerboot takes the highest cap-N that its tailscaled supports.
CONFIG_FILE = "cap-107.hujson"
SERVE_FILE = "serve-config"
KEY_FILE = "authkey"
RELAY_PORT = 41641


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
        "RelayServerPort": None if relay_endpoints is None else RELAY_PORT,
        "RelayServerStaticEndpoints": relay_endpoints,
    }


def serialize(config: Json) -> str:
    return json.dumps({key: value for key, value in config.items() if value is not None}, separators=(",", ":"))


def content_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
