"""Read what a ProxyClass depends on."""

from ..plugin_utils.clients.environment import load_settings
from ..plugin_utils.clients.kube import kube
from ..plugin_utils.clients.observer import can_monitor
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, proxy_class: Json) -> Json:
        return {"settings": load_settings(), "can_monitor": can_monitor(kube(), proxy_class)}
