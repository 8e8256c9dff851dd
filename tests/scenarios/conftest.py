"""Scenarios that act on several things at once, which a playbook does badly. Run them under lab/exec."""

import json
import os
from functools import partial

import httpx2
import pytest

from lab.cluster import kubectl, read_secret


class Tailnet:
    """The lab's control server, as its admin sees it."""

    def __init__(self):
        self.is_headscale = os.environ["LAB_CONTROL"] == "headscale"
        headers = {"Authorization": f"Bearer {read_secret('control-admin', 'token')}"}
        self.http = httpx2.Client(base_url=os.environ["LAB_CONTROL_URL"], headers=headers)
        self._one = "/api/v1/node" if self.is_headscale else "/api/v2/device"

    def devices(self):
        if self.is_headscale:
            listed, name, addresses = self._get("/api/v1/node")["nodes"], "givenName", "ipAddresses"
        else:
            listed, name, addresses = self._get("/api/v2/tailnet/-/devices")["devices"], "name", "addresses"
        return {
            one[name].partition(".")[0]: {"id": one["id"], "at": one[addresses], "tags": one["tags"]} for one in listed
        }

    def services(self):
        return {one["name"]: one for one in self._get("/api/v2/tailnet/-/vip-services")["vipServices"]}

    def keys(self):
        return len(self._get("/api/v1/preauthkey")["preAuthKeys"]) if self.is_headscale else self._minted()

    def remove(self, name):
        self.http.delete(f"{self._one}/{self.devices()[name]['id']}").raise_for_status()

    def expire(self, name):
        self.http.post(f"{self._one}/{self.devices()[name]['id']}/expire").raise_for_status()

    def _minted(self):
        return self._get("/admin/calls").get("POST /api/v2/tailnet/-/keys", 0)

    def _get(self, path):
        return self.http.get(path).raise_for_status().json()


class Cluster:
    def get(self, *arguments):
        found = json.loads(kubectl("get", "--output=json", *arguments))
        return found.get("items", found)

    def ready(self, target):
        conditions = self.get(target).get("status", {}).get("conditions", [])
        return next((one for one in conditions if one["type"] == "Ready"), {"status": "", "message": ""})

    def edit(self, target, patch, *options):
        kubectl("patch", target, "--type=merge", f"--patch={json.dumps(patch)}", *options)

    def children(self, kind, parent=""):
        selector = f"tailscale.com/parent-resource={parent}" if parent else "tailscale.com/managed"
        return self.get(kind, "--namespace=tailscale", f"--selector={selector}")

    def answers(self, url, page, pod="laptop"):
        script = 'curl --silent --max-time 2 "$0" || true'
        return page in kubectl("exec", "--namespace=lab", pod, "--", "sh", "-c", script, url)


@pytest.fixture(scope="session")
def eventually(eventually):
    return partial(eventually, timeout=60)


@pytest.fixture(scope="session")
def tailnet():
    return Tailnet()


@pytest.fixture(scope="session")
def lab():
    return Cluster()
