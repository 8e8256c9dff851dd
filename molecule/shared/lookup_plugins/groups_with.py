"""`lookup('groups_with', 'hello')` gives the names of the ProxyGroups whose configuration mentions hello."""

import base64
import json
import subprocess

from ansible.plugins.lookup import LookupBase


def content(config_map):
    decoded = (base64.b64decode(value).decode() for value in config_map.get("binaryData", {}).values())
    return "".join([*config_map.get("data", {}).values(), *decoded])


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **_):
        (member,) = terms
        selector = "--selector=tailscale.com/parent-resource-type=proxygroup"
        listed = subprocess.check_output(["kubectl", "-n", "tailscale", "get", "configmaps", selector, "--output=json"])
        holders = (each for each in json.loads(listed)["items"] if member in content(each))
        return [sorted({each["metadata"]["labels"]["tailscale.com/parent-resource"] for each in holders})]
