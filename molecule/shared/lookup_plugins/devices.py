"""`lookup('devices')` gives the lab tailnet's devices by name, in one shape for both control servers."""

import base64
import os
import subprocess

import httpx2
from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **_):
        command = ["kubectl", "-n", "lab", "get", "secret", "control-admin", "-o", "jsonpath={.data.token}"]
        token = base64.b64decode(subprocess.check_output(command)).decode()
        api = httpx2.Client(base_url=os.environ["LAB_CONTROL_URL"], headers={"Authorization": f"Bearer {token}"})
        if os.environ["LAB_CONTROL"] == "headscale":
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
