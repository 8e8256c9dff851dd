"""`lookup('tailnet_services', URL, headers=...)` gives the Tailscale Services by name, with their `owners` parsed."""

import json
import os

import httpx2
from ansible.plugins.lookup import LookupBase


def owners(service):
    annotation = service.get("annotations", {}).get("tailscale.com/owner-references")
    return json.loads(annotation)["ownerRefs"] if annotation else []


class LookupModule(LookupBase):
    def run(self, terms, variables=None, *, headers):
        if os.environ["LAB_CONTROL"] == "headscale":
            return [{}]
        (url,) = terms
        listed = httpx2.get(url, headers=headers).raise_for_status().json()["vipServices"]
        return [{service["name"]: service | {"owners": owners(service)} for service in listed}]
