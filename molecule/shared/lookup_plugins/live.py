"""`lookup('live', 'service/hello')` gives what `kubectl get` finds at this moment."""

import json
import subprocess

from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **_):
        found = json.loads(subprocess.check_output(["kubectl", "get", "--output=json", *terms]))
        return [found.get("items", found)]
