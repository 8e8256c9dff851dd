"""`lookup('devices')` gives the lab tailnet's devices by name, in one shape for both control servers.

`lookup('devices', 'second')` gives those of the second tailnet.
"""

import base64
import json
import os
import subprocess

import httpx2
from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **_):
        command = ["kubectl", "-n", "lab", "get", "secret", "-".join([*terms, "control-admin"]), "-o", "json"]
        secret = json.loads(subprocess.check_output(command))["data"]
        url, token = (base64.b64decode(secret[key]).decode() for key in ("url", "token"))
        api = httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {token}"})
        if terms == ["second"] or os.environ["LAB_CONTROL"] == "headscale":
            listed = api.get("/api/v1/node").raise_for_status().json()["nodes"]
            name, routes = "givenName", "availableRoutes"
        else:
            listed = api.get("/api/v2/tailnet/-/devices?fields=all").raise_for_status().json()["devices"]
            name, routes = "name", "advertisedRoutes"
        return [
            {
                device[name].partition(".")[0]: {
                    "id": device["id"],
                    "tags": sorted(device["tags"]),
                    "routes": sorted(device[routes] or []),
                }
                for device in listed
            }
        ]
