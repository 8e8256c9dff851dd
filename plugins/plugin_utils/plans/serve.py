"""The config with which tailscaled serves HTTPS, or relays TCP."""

import json
from collections.abc import Mapping
from typing import Literal

from .names import Json

NO_HTTPS = "no-https"
NO_CERTIFICATES = (
    "the tailnet issues no certificates; turn on MagicDNS and HTTPS certificates on the DNS page of the admin console"
)
# containerboot replaces this with the device's name, anywhere in the file.
_OWN_NAME = "${TS_CERT_DOMAIN}"


type PlainHttp = Literal["", "redirect", "endpoint"]


def serve_config(proxies: Mapping[str, str], plain: PlainHttp, *, funnel: bool = False, host: str = _OWN_NAME) -> Json:
    """`proxies` has the backend's URL for each path, and `plain` says what port 80 does."""
    handlers = {path: {"Proxy": url} for path, url in sorted(proxies.items())}
    config: Json = {"TCP": {"443": {"HTTPS": True}}, "Web": {f"{host}:443": {"Handlers": handlers}}}
    if plain:
        redirect = {"/": {"Redirect": "301:https://${HOST}${REQUEST_URI}"}}
        config["TCP"]["80"] = {"HTTP": True}
        config["Web"][f"{host}:80"] = {"Handlers": handlers if plain == "endpoint" else redirect}
    if funnel:
        config["AllowFunnel"] = {f"{host}:443": True}
    return config


def tcp_forwards(targets: Mapping[int, str]) -> Json:
    """`targets` has a host and port for each of the device's ports. tailscaled echoes no empty field."""
    return {"TCP": {str(port): {"TCPForward": target} for port, target in sorted(targets.items())}} if targets else {}


def serves_https(config: Json | None) -> bool:
    return config is not None and "Web" in config


def serialize_serve(config: Json) -> str:
    """Where a user's path holds the placeholder, an escape hides it from containerboot."""
    text = json.dumps(config, separators=(",", ":")).replace(_OWN_NAME, f"\\u0024{_OWN_NAME[1:]}")
    # Paths start with a slash and their quotes are escaped, so only our own keys look like this.
    for opener in '{"', ',"':
        text = text.replace(f"{opener}\\u0024", f"{opener}$")
    return text


def as_loaded(config: Json, device_name: str) -> Json:
    loaded: Json = json.loads(serialize_serve(config).replace(_OWN_NAME, device_name))
    return loaded
