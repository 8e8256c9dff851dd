"""Try a Tailnet's credentials or, when it is being deleted, find its users."""

from ..plugin_utils.clients.environment import load_settings
from ..plugin_utils.clients.kube import kube
from ..plugin_utils.clients.tailnet_observer import observe_tailnet
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, tailnet: Json) -> Json:
        return {"observed": observe_tailnet(kube(), load_settings(), tailnet, self.control_calls)}
