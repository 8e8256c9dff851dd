"""Read the nameserver, the proxies that need records, and CoreDNS's config."""

from ..plugin_utils.clients.dns_observer import observe_dns
from ..plugin_utils.clients.environment import load_settings
from ..plugin_utils.clients.kube import kube
from ..plugin_utils.plans.names import Json
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self) -> Json:
        return {"observed": observe_dns(kube(), load_settings())}
