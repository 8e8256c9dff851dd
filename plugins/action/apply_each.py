"""Apply the manifests of several tenants, so that what the API server refuses one of them stops no other."""

import json

from ..plugin_utils.clients.errors import CallError
from ..plugin_utils.plans.names import Json
from ._api import ApiAction

_REFUSALS = (400, 403, 404, 422)


class ActionModule(ApiAction):
    def perform(self, manifests: dict[str, str]) -> Json:
        """Each tenant's manifests are a JSON list, as text, which Ansible does not walk."""
        writer, refusals = self.writer(), {}
        for tenant, text in manifests.items():
            try:
                for manifest in json.loads(text):
                    writer.apply(manifest, None)
            except CallError as error:
                if error.status not in _REFUSALS:
                    raise
                refusals[tenant] = str(error)
        return {"refusals": refusals}
