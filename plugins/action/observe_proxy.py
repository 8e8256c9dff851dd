"""Read a parent's children and its ProxyClass."""

from ..plugin_utils.clients.environment import load_settings
from ..plugin_utils.clients.kube import kube
from ..plugin_utils.clients.observer import observe
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, parent: Json) -> Json:
        observed, children = observe(kube(), load_settings(), parent, self.control_calls)
        return {"observed": observed, "children": children}
