"""`lookup('children', 'pods', 'hello')` gives the pods that the operator has made for whatever is named hello."""

import json
import subprocess

from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **_):
        kinds, parent = terms
        command = ["kubectl", "-n", "tailscale", "get", kinds, f"--selector=tailscale.com/parent-resource={parent}"]
        return [json.loads(subprocess.check_output([*command, "--output=json"]))["items"]]
