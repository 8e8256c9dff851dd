"""Read what an object of a NetBird kind depends on, in the cluster and in NetBird. No key is in the result."""

from ..plugin_utils.clients.kube import kube
from ..plugin_utils.clients.netbird_observer import observe_netbird
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, parent: Json) -> Json:
        return {"observed": observe_netbird(kube(), parent, self.control_calls)}
