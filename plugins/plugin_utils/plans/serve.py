"""The config with which tailscaled serves HTTPS."""

import json
from collections.abc import Mapping

from .names import Json

NO_HTTPS = "no-https"
# containerboot replaces this with the device's name, anywhere in the file.
_OWN_NAME = "${TS_CERT_DOMAIN}"


def serve_config(proxies: Mapping[str, str], *, funnel: bool, redirect: bool) -> Json:
    """`proxies` has the backend's URL for each path."""
    handlers = {path: {"Proxy": url} for path, url in sorted(proxies.items())}
    config: Json = {"TCP": {"443": {"HTTPS": True}}, "Web": {f"{_OWN_NAME}:443": {"Handlers": handlers}}}
    if redirect:
        config["TCP"]["80"] = {"HTTP": True}
        config["Web"][f"{_OWN_NAME}:80"] = {"Handlers": {"/": {"Redirect": "301:https://${HOST}${REQUEST_URI}"}}}
    if funnel:
        config["AllowFunnel"] = {f"{_OWN_NAME}:443": True}
    return config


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
