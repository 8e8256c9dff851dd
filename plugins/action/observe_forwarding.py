"""Read a router's egresses, pods and rules."""

import json

from ..plugin_utils.clients.kube import kube
from ..plugin_utils.clients.netbird_forwarding import observe_forwarding
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, router: Json) -> Json:
        # As text, because Ansible would walk every field of every egress in each later task.
        return {"observed": json.dumps(observe_forwarding(kube(), router))}
